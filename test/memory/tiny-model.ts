// A real ONNX model of one node, so that the runtime is tested with no download. The numbers are onnx.proto's fields.
const varint = (value) => (value < 128 ? [value] : [(value & 127) | 128, ...varint(value >> 7)]);

function field(number, ...contents) {
  if (typeof contents[0] === 'number') return Buffer.from([number << 3, ...varint(contents[0])]);
  const bytes = Buffer.concat(contents.map((content) => Buffer.from(content)));
  return Buffer.concat([Buffer.from([(number << 3) | 2, ...varint(bytes.length)]), bytes]);
}

const [FLOAT, INT64] = [1, 7];
const tensor = (name, type) => [field(1, name), field(2, field(1, field(1, type)))];

/** Each topic is a dimension, and its words point along it. Any other word means nothing. */
export function tinyModel(topics) {
  const words = ['[UNK]', ...topics.flat()];
  const table = Float32Array.from(words.flatMap((word) => topics.map((topic) => Number(topic.includes(word)))));
  const graph = [
    field(1, field(1, 'table'), field(1, 'input_ids'), field(2, 'last_hidden_state'), field(4, 'Gather')),
    field(2, 'tiny'),
    field(
      5,
      field(1, words.length),
      field(1, topics.length),
      field(2, FLOAT),
      field(8, 'table'),
      field(9, table.buffer),
    ),
    field(11, ...tensor('input_ids', INT64)),
    field(12, ...tensor('last_hidden_state', FLOAT)),
  ];
  const vocab = Object.fromEntries(words.map((word, id) => [word, id]));
  const tokenizer = {
    added_tokens: [],
    normalizer: { type: 'Lowercase' },
    pre_tokenizer: { type: 'BertPreTokenizer' },
    post_processor: null,
    decoder: null,
    model: { type: 'WordPiece', unk_token: '[UNK]', continuing_subword_prefix: '##', vocab },
  };
  return {
    weights: Buffer.concat([field(1, 8), field(7, ...graph), field(8, field(2, 13))]),
    tokenizer: JSON.stringify(tokenizer),
  };
}

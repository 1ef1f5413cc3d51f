/** How a family of embedding models is used. */
export interface Family {
  /** The prefixes that it was trained with, as its model card gives them. */
  query: string;
  document: string;
  /** Unrelated texts mostly stay below this cosine. */
  minSimilarity: number;
}

const FAMILIES: [name: RegExp, family: Partial<Family>][] = [
  [/nomic-embed/i, { query: 'search_query: ', document: 'search_document: ' }],
  [/embeddinggemma/i, { query: 'task: search result | query: ', document: 'title: none | text: ' }],
  [
    /qwen3-embedding/i,
    { query: 'Instruct: Given a web search query, retrieve relevant passages that answer the query\nQuery:' },
  ],
  [/arctic-embed(?:2|.*v2)/i, { query: 'query: ' }],
  [
    /mxbai-embed|arctic-embed|bge-(?:small|base|large)(?!-zh)/i,
    { query: 'Represent this sentence for searching relevant passages: ' },
  ],
  [/\be5-/i, { query: 'query: ', document: 'passage: ', minSimilarity: 0.8 }],
  [/minilm|mpnet/i, { minSimilarity: 0.25 }],
];

export function familyOf(model: string): Family {
  return { query: '', document: '', minSimilarity: 0.55, ...FAMILIES.find(([name]) => name.test(model))?.[1] };
}

import { unique } from '../../util/index.ts';
import type { Query, Related } from './query.ts';
import { isStopTerm, tokenize, topicTerms } from './tokenize.ts';

/** Words that people use for one another, for a symptom and its cause, or for a tool and its job. */
const THESAURUS = `
  add,create,insert,new delete,remove,erase,purge,drop,wipe,destroy change,edit,modify,update,alter,mutate
  save,store,persist,keep,write keep,retain,retention,preserve fetch,load,retrieve,read,query,get
  send,deliver,dispatch,emit,publish,push receive,arrive,incoming,inbound,consume start,begin,launch,boot,startup
  stop,prevent,block,avoid,forbid,guard stop,halt,kill,terminate,shutdown,exit finish,complete,end,done
  cancel,abort,withdraw,revoke,void undo,revert,rollback,restore,reverse pause,suspend,freeze,hold
  allow,permit,permission,grant,access,authorize reject,refuse,deny,decline,block,forbid ban,prohibit,forbid,never
  check,verify,validate,confirm,assert choose,pick,select,decide,prefer,adopt need,require,must,mandatory
  enable,activate,toggle,flag,switch disable,deactivate,off,inactive skip,ignore,exclude,omit,bypass
  move,migrate,transfer,relocate,shift replace,swap,substitute,instead,supersede copy,clone,duplicate,replicate,mirror
  merge,combine,join,consolidate split,divide,partition,shard,chunk find,search,lookup,locate,query
  show,display,render,visible,see,view,appear hide,mask,redact,conceal,scrub,strip,obfuscate
  calculate,compute,derive,count generate,produce,build,make convert,transform,translate,map,normalize,parse
  sort,order,rank,sequence,priority filter,narrow,scope,restrict group,batch,bulk,aggregate
  repeat,recur,periodic,schedule,cron,interval retry,attempt,backoff,resend,redeliver,replay
  wait,delay,defer,postpone,later,pending reserve,lock,lease,claim,allocate release,free,unlock
  upload,import,ingest,attach download,export,dump,extract sync,replicate,reconcile,refresh
  notify,alert,remind,warn,tell,page approve,accept,review,consent share,invite,collaborate
  fix,repair,solve,resolve,patch,workaround upgrade,bump,update,version,pin install,setup,provision,bootstrap
  deploy,release,ship,rollout,publish,production rotate,renew,refresh,reissue reset,clear,flush,invalidate,evict,purge
  increase,raise,grow,scale reduce,decrease,shrink,lower,trim truncate,cut,clip,shorten compress,gzip,zip,minify
  error,fail,exception,fault,crash,throw,broken bug,defect,problem,issue,regression wrong,incorrect,invalid,bad,mismatch
  slow,latency,performance,lag,sluggish,speed,fast,quick hang,stuck,freeze,stall,deadlock,timeout,unresponsive
  flaky,intermittent,random,sometimes,unstable,nondeterministic missing,absent,lost,disappear,vanish,gone,empty,blank
  duplicate,twice,double,idempotent,dedupe,deduplicate,once,unique concurrent,race,simultaneous,parallel,lock,atomic
  conflict,clash,collision,overlap stale,outdated,old,cache,obsolete old,legacy,deprecated,previous,former
  down,outage,unavailable,offline,downtime,incident,unreachable leak,expose,disclose,reveal
  exhaust,full,overflow,saturate,starve memory,ram,heap,oom spike,burst,peak,surge,load,traffic
  limit,cap,maximum,quota,ceiling,bound,threshold,exceed throttle,rate,limit,429,quota minimum,least,floor
  big,large,huge,size,oversized,heavy small,tiny,little,short
  expire,ttl,lifetime,timeout,valid,duration,last time,clock,timestamp,date timezone,utc,dst,zone,offset
  daily,nightly,night,overnight,midnight,day weekly,week monthly,month yearly,annual,year hourly,hour
  early,ahead,before,prior late,overdue,delay,behind immediate,instant,realtime,live,synchronous
  temporary,transient,ephemeral permanent,forever,irreversible automatic,auto,unattended manual,hand
  user,customer,client,member,account,person admin,staff,operator,employee,superuser,owner
  tenant,organization,org,workspace,company,team vendor,provider,supplier,partner,external,upstream
  guest,anonymous,public,unauthenticated role,permission,privilege,rbac,acl,policy,access
  login,signin,authenticate,session,sso,logout signup,register,onboard,enroll
  password,passphrase,credential,bcrypt,argon2,hash secret,credential,key,token,vault session,cookie,token,jwt
  encrypt,cipher,crypto,aes,kms,plaintext signature,hmac,sign,verify secure,safe,vulnerability,attack,exploit
  spam,abuse,bot,captcha,fraud,brute private,personal,pii,sensitive,privacy,confidential,gdpr anonymize,erase,gdpr,forget
  audit,history,trail,log,track legal,law,compliance,regulation sanitize,escape,xss,injection
  pay,payment,charge,bill,checkout,purchase,buy,card price,cost,fee,charge,rate,amount,expensive,cheap
  money,currency,cent,amount,decimal,price refund,reimburse,chargeback,credit invoice,receipt,bill
  discount,coupon,promo,voucher,promotion tax,vat,gst subscription,plan,tier,trial round,precision,float,decimal,fraction
  stock,inventory,quantity cart,basket ship,deliver,carrier,courier,parcel
  email,mail,smtp,inbox sms,text,phone phone,mobile,ios,android,device message,event,notification unsubscribe,optout,consent
  database,sql,postgres,mysql,sqlite,table schema,migration,column,ddl row,record,entry,item field,column,attribute,property
  id,identifier,uuid,key,number backup,snapshot,restore,recover,dump replica,standby,follower,failover
  transaction,commit,atomic,rollback connection,pool,socket cache,redis,memoize,cdn storage,bucket,s3,blob,disk
  queue,job,worker,background,task,async webhook,callback,hook,event websocket,sse,poll,realtime,stream
  api,endpoint,route,handler url,link,uri,address,path request,call,invoke response,reply,answer,return,result
  paginate,page,cursor,offset payload,body,json serialize,encode,marshal,format encoding,charset,unicode,utf8,accent,garbled
  server,host,machine,node,instance,backend container,docker,pod,image proxy,gateway,balancer,nginx,ingress
  domain,dns,hostname,origin network,internet,connectivity,offline region,location,country,geo
  log,trace,print,debug,console monitor,metric,observability,dashboard,alert,telemetry report,analytics,statistics,dashboard
  config,setting,option,preference,parameter default,fallback environment,staging,sandbox local,laptop,localhost,development
  test,spec,suite mock,stub,fake,fixture,simulate seed,sample,demo,fixture,dummy ci,pipeline,workflow,build
  library,package,dependency,module,framework,sdk bundle,compile,build,transpile lint,format,style,convention
  branch,commit,merge,rebase,git name,rename,label,title,call rule,policy,convention,guideline,standard
  frontend,browser,web,client,ui screen,page,view modal,dialog,popup,overlay click,tap,press,button form,input,field
  style,css,theme,color,font layout,responsive,viewport,width flicker,flash,jump,rerender embed,iframe,widget
  accessibility,aria,keyboard,contrast,wcag language,locale,translate,i18n,localization
  image,photo,picture,thumbnail,avatar video,media,audio file,document,attachment,pdf spreadsheet,csv,excel,xlsx
  status,state,stage,phase type,kind,category list,array,collection null,nil,undefined,empty,none
  reason,cause,rationale,purpose same,identical,equal,match different,differ,diverge,drift
  grow,bloat,accumulate,pile cleanup,prune,purge,sweep,vacuum archive,delete,tombstone,trash,recover
  overwrite,clobber,lost,optimistic,stale immutable,readonly,append,edit,frozen correct,amend,adjust,edit
  assign,route,allocate,distribute,owner link,connect,associate,integrate,relation disconnect,reconnect,drop,revoke,unlink
  detect,notice,discover,spot measure,meter,track,count,usage estimate,approximate,guess,predict
  guarantee,ensure,enforce,promise protect,secure,guard,shield isolate,separate,sandbox,leak impersonate,support,sudo
  identify,recognize,match,lookup typo,misspell,fuzzy,spelling,trigram case,lowercase,uppercase,capital,insensitive
  kick,logout,idle,expire,inactive lockout,lock,attempt,guess forgot,reset,recover verify,otp,totp,mfa,code
  bounce,undeliverable,junk,spam,dkim,spf template,wording,copy,text quiet,mute,silence,snooze
  owe,debt,balance,unpaid,overdue,dunning decline,dunning,unpaid prorate,upgrade,downgrade,partial
  ledger,accounting,bookkeeping,reconcile,finance payout,settlement,transfer dispute,chargeback exchange,currency,fx,convert
  sequential,consecutive,counter,sequence,number total,sum,subtotal,amount percent,ratio,share,proportion
  weight,unit,metric,kilogram,gram distance,radius,nearby,coordinate,gps address,postcode,zip,geocode
  hosting,cloud,aws,gcp,azure,region cost,budget,spend,bill,expensive serverless,lambda,cold,warm
  restart,reboot,redeploy,drain,graceful,sigterm health,liveness,readiness,probe,heartbeat oncall,pager,incident,runbook
  experiment,flag,toggle,canary,beta,gradual compatible,breaking,version,backward,deprecate
  orm,sql,query,builder index,scan,slow,explain join,eager,lazy,preload backfill,populate,migrate
  exception,stacktrace,sentry,report correlation,trace,span,request silent,swallow,ignore,unnoticed
  browser,safari,chrome,firefox,webkit cors,origin,preflight csrf,samesite,cookie redirect,forward,loop
  refresh,reload,refetch,revalidate,invalidate scroll,virtualize,infinite,list drag,drop,reorder resize,scale,crop,rotate
  spinner,loading,skeleton,progress print,pdf,paper draft,unpublished,preview,autosave seo,crawler,sitemap,robots
  virus,malware,scan,clamav battery,power,energy gpu,cpu,compute license,copyright,gpl thread,process,worker,goroutine
  ask,question,prompt,request explain,describe,document,guide,manual help,assist,support discuss,talk,chat,conversation
  give,grant,award,provide,offer,issue collect,gather,claim,redeem earn,win,reward,bonus,prize lend,borrow,loan,rent
  sell,sale,shop,store,market,retail product,item,article,sku,goods,catalog order,purchase,booking,reservation
  refund,return,repay,reversal penalty,fine,punish,sanction,ban,lockout waste,discard,spoil,scrap,throwaway
  soldout,stockout,shortage,runout,deplete revenue,income,earnings,profit salary,wage,payroll free,gratis,complimentary
  quit,leave,abandon,exit,giveup,dropout join,enter,attend,participate continue,resume,proceed,carryover
  interrupt,disrupt,disturb,preempt try,attempt,experiment,evaluate,trial compare,contrast,versus,diff,benchmark
  force,require,compel,mandatory,enforce optional,voluntary,optin waive,exempt,exception,override
  adjust,tune,tweak,override,calibrate improve,optimize,enhance,speedup degrade,worsen,poor,regress,slowdown
  extend,prolong,lengthen,widen,expand include,contain,cover,comprise inherit,derive,extend,takeover
  reuse,recycle,pool,share rerun,retry,repeat,redo,reprocess,replay trigger,fire,cause,invoke run,execute,launch
  handle,treat,process,manage pass,carry,forward,propagate watch,observe,monitor,listen,subscribe
  mark,flag,tag,label,annotate fill,populate,complete,prefill wrap,encapsulate,adapter refactor,rewrite,restructure
  turnoff,switchoff,disable,off turnon,switchon,enable getrid,remove,delete findout,discover,detect showup,appear,visible
  steal,theft,fraud,hijack,compromise cheat,hack,tamper,exploit,abuse,forge moderate,censor,offensive,blocklist,filter
  allowlist,whitelist,firewall,egress blocklist,blacklist,denylist,ban trust,authoritative,canonical,truth
  corrupt,damage,garbled,malformed,truncate,mangle weird,strange,odd,unexpected,garbled readable,legible,unreadable
  accurate,precise,exact,correct,quality complex,complicated,difficult,hard simple,easy,trivial,plain
  risk,danger,hazard,unsafe,harm important,critical,urgent,severe,priority rare,seldom,occasional,sporadic,intermittent
  common,frequent,usual,typical,normal consistent,stable,deterministic,reproducible,repeatable random,shuffle,arbitrary,seed
  idle,inactive,dormant,unused,away busy,overload,congested,contention available,free,vacant,open,ready
  recent,latest,newest,current,fresh first,initial,original,earliest past,history,previous,yesterday future,upcoming,advance,tomorrow
  deadline,cutoff,due,expire period,window,interval,duration,span gap,buffer,margin,padding,spacing,slack
  morning,dawn,early evening,night,late weekend,saturday,sunday holiday,vacation,leave,festive,christmas,closure
  calendar,schedule,agenda,diary,timetable meeting,appointment,visit,booking birthday,birth,dob,age
  child,kid,minor,teen,parent,underage colleague,teammate,coworker,peer manager,leader,owner,boss,supervisor,lead
  group,team,party,club,community friend,contact,follower buyer,shopper,consumer,customer
  contract,agreement,terms,sla,legal,obligation country,nation,international,abroad,foreign,region europe,eu,gdpr
  language,english,german,french,spanish,japanese,chinese,arabic character,letter,glyph,symbol,emoji,unicode,font
  text,string,label,caption,wording comment,note,remark,feedback,review summary,overview,digest,abstract
  sound,audio,mute,volume,speaker,silent voice,microphone,speech,call camera,photo,scan,capture hot,heat,thermal,temperature
  car,vehicle,truck,van,fleet,driver trip,journey,ride,route,travel warehouse,depot,fulfillment,stock
  student,pupil,learner,school,university,campus course,lesson,class,tutorial doctor,medical,clinical,health,patient
  score,rating,rank,leaderboard,grade,point tie,draw,equal average,mean,median,percentile count,number,quantity,amount
  negative,minus,subtract,deduct zero,none,empty integer,int,number,numeric,digit capacity,limit,room,slot,size
  size,kb,mb,gb,tb,byte fast,ms,millisecond,latency frequency,rate,interval,hz,cadence outlier,anomaly,abnormal,extreme
  stutter,jank,jitter,choppy,hitch,lag,fps,frame animation,transition,motion,effect icon,logo,artwork,graphic,asset,image
  chart,graph,plot,diagram,visualization menu,navigation,sidebar,toolbar,tab toast,banner,snackbar,notice
  dropdown,select,picker,combobox dark,theme,light,appearance keyboard,shortcut,hotkey,focus touch,gesture,swipe,tap
  cover,overlap,obscure,clip,overflow,cutoff align,center,position,anchor,layout accessibility,blind,disability,screenreader
  iphone,ipad,ios,apple,safari mac,macos,macbook,apple,darwin android,google,play windows,powershell,crlf,wsl
  linux,ubuntu,debian,alpine device,tablet,phone,desktop,laptop,hardware wifi,wireless,cellular,network,signal,bluetooth
  packet,datagram,udp,tcp,mtu bandwidth,throughput,traffic ip,address,port,nat,subnet certificate,tls,https,acme
  400,invalid,malformed,validation 401,unauthorized,unauthenticated 403,forbidden,permission,denied 404,missing,notfound
  409,412,conflict,etag 413,oversized,payload 500,exception,crash 502,503,504,gateway,unavailable,upstream
  oauth,oidc,saml,sso,okta,auth0,identity,ldap stripe,paypal,adyen,payment sendgrid,mailgun,postmark,ses,email twilio,sms
  kafka,rabbitmq,sqs,pubsub,nats,broker,queue,topic celery,sidekiq,bullmq,job,worker push,apns,fcm,notification
  orm,prisma,drizzle,sequelize,typeorm,sqlalchemy,hibernate,activerecord nosql,mongodb,dynamodb,cassandra,firestore,database
  warehouse,bigquery,snowflake,redshift,clickhouse,analytics search,elasticsearch,opensearch,algolia,fulltext
  infrastructure,terraform,pulumi,cloudformation,ansible,iac kubernetes,helm,cluster,pod,ecs cdn,cloudflare,cloudfront,edge
  monitor,prometheus,grafana,datadog,opentelemetry crash,sentry,crashlytics,stacktrace,sourcemap,symbol
  test,jest,vitest,pytest,junit,rspec,assertion e2e,playwright,cypress,selenium lint,eslint,prettier,biome,ruff,formatter
  bundler,webpack,vite,esbuild,rollup dependency,npm,pnpm,yarn,pip,poetry,cargo,maven,gradle,lockfile
  ci,jenkins,github,gitlab,runner frontend,react,vue,angular,svelte,component protobuf,proto,grpc,rpc,avro
  benchmark,stress,load,soak,profile class,type,struct,interface,object function,method,routine,procedure
  loop,cycle,circular,infinite,endless,recursion,forever leak,grow,unbounded,memory bug,glitch,quirk,gotcha,pitfall
  model,train,ml,neural,learning,inference predict,forecast,inference,score llm,prompt,gpt,claude,completion
  etl,pipeline,ingest,dag,batch data,dataset,table,dataframe firmware,ota,flash,bootloader sensor,reading,measurement
  terminal,shell,console,cli,command script,automation,tool plugin,extension,addon hotfix,patch,backport
`
  .trim()
  .split(/\s+/)
  .map((group) => group.split(','));

/** These words frame a question and do not name its subject, however rare they are in a small store. */
const EVERYDAY = `
  actually already always another anybody anyone anything anywhere around away back best better come currently either
  else enough even ever every everybody everyone everything far fine get give go good happen help implement instead
  keep know last let like likely little long look lot make many may maybe mean mention much must need never new next
  nobody nothing now off ok okay one only out over people please put quite rather really recently right say see seem
  since somebody someone something sometimes somewhere soon still suddenly suppose sure take tell thing think through
  today together try two under until up down use usually want way well whether without work yet
  time second minute hour day week month year
`
  .trim()
  .split(/\s+/);

const EVERYDAY_WEIGHT = 0.5;
const RELATED_WEIGHT = 0.6;
/** A longer query, such as a pasted error, has words enough of its own. */
const MAX_WIDENED_TERMS = 12;

/** Stemming every word would take longer than a search, so only those that start like the term are stemmed. */
const hasTerm = (words: string[], term: string): boolean =>
  words.some((word) => word.startsWith(term.slice(0, 2)) && topicTerms(word).at(-1) === term);

/** Each pair of neighbours as one term, which is how the thesaurus has a phrase: `rollback` for "rolled back". */
function phrasesOf(text: string): string[] {
  const terms = tokenize(text);
  const bare = terms.map((term) => (isStopTerm(term) ? term.slice(1) : term));
  return terms.flatMap((term, at) => (isStopTerm(term) || !bare[at + 1] ? [] : topicTerms(term + bare[at + 1])));
}

/** Expands the query: its everyday words count less, and related words are added. */
export function widen(query: Query, text: string): { terms: Query; related: Related } {
  const asked = [...query.keys()].filter((term) => query.get(term) === 1);
  const everyday = asked.filter((term) => hasTerm(EVERYDAY, term));
  const terms = new Map(query);
  if (everyday.length < asked.length) for (const term of everyday) terms.set(term, EVERYDAY_WEIGHT);
  const related: Related = new Map();
  if (asked.length > MAX_WIDENED_TERMS) return { terms, related };
  for (const subject of [...asked.filter((term) => terms.get(term) === 1), ...phrasesOf(text)]) {
    const words = THESAURUS.filter((group) => hasTerm(group, subject)).flat();
    const others = unique(words.flatMap((word) => topicTerms(word).at(-1) ?? [])).filter((term) => !query.has(term));
    for (const term of others) terms.set(term, RELATED_WEIGHT);
    if (others.length > 0) related.set(subject, others);
  }
  return { terms, related };
}

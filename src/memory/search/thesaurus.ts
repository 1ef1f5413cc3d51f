import type { Query } from './query.ts';
import { topicTerms } from './tokenize.ts';

/** Words that people who build software use for one another, or for a symptom and its cause. */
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
`
  .trim()
  .split(/\s+/)
  .map((group) => group.split(','));

/** These carry a question more than they name its subject, however rare they are in a small store. */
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
const RELATED_WEIGHT = 0.4;
/** A longer query, such as a pasted error, has words enough of its own. */
const MAX_WIDENED_TERMS = 12;

/** Stemming every word would take longer than a search, so only those that start like the term are stemmed. */
const hasTerm = (words: string[], term: string): boolean =>
  words.some((word) => word.startsWith(term.slice(0, 2)) && topicTerms(word).at(-1) === term);

/** The query as someone who searches means it: its everyday words count less, and related words count too. */
export function widen(query: Query): Query {
  const asked = [...query.keys()].filter((term) => query.get(term) === 1);
  const everyday = asked.filter((term) => hasTerm(EVERYDAY, term));
  const wider = new Map(query);
  if (everyday.length < asked.length) for (const term of everyday) wider.set(term, EVERYDAY_WEIGHT);
  const subjects = asked.length > MAX_WIDENED_TERMS ? [] : asked.filter((term) => wider.get(term) === 1);
  for (const word of subjects.flatMap((term) => THESAURUS.filter((group) => hasTerm(group, term))).flat()) {
    const term = topicTerms(word).at(-1);
    if (term && !wider.has(term)) wider.set(term, RELATED_WEIGHT);
  }
  return wider;
}

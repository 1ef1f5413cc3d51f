const words = (text: string): string[] => text.trim().split(/\s+/);

/** Words that say nothing of a topic. A query made of them alone still searches for them. */
export const STOP_WORDS = new Set(
  words(`
    a about after again all also am an and any are as at be because been before being both but by can could did do
    does doing done during each for from had has have having he her here hers herself him himself his how i if in
    into is it its itself just me might more most my myself no nor not of on or other our ours ourselves own same
    shall she should so some such than that the their theirs them themselves then there these they this those to too
    us very was we were what when where which while who whom whose why will with would you your yours yourself
    aren couldn didn doesn don hadn hasn haven isn shouldn wasn weren wouldn ll re ve s t d m
  `),
);

/** Irregular forms that a stemmer cannot match, each after its base form. */
const FORMS = `
  begin:began,begun break:broke,broken bring:brought build:built buy:bought catch:caught child:children
  choose:chose,chosen,choice,choices come:came draw:drew,drawn drive:drove,driven eat:ate,eaten fall:fell,fallen
  feel:felt find:found fly:flew,flown forget:forgot,forgotten freeze:froze,frozen get:got,gotten give:gave,given
  go:went,gone,goes grow:grew,grown hang:hung hear:heard hide:hid,hidden hold:held keep:kept know:knew,known
  lead:led learn:learnt lose:lost make:made mean:meant meet:met override:overrode,overridden pay:paid person:people
  rebuild:rebuilt rewrite:rewrote,rewritten run:ran say:said see:saw,seen sell:sold send:sent show:shown sleep:slept
  speak:spoke,spoken spend:spent steal:stole,stolen stick:stuck take:took,taken teach:taught tell:told think:thought
  throw:threw,thrown understand:understood write:wrote,written
  decide:decision,decisions fail:failure,failures index:indices deploy:deployment,deployments
  analyze:analysis,analyse behavior:behaviour,behaviours color:colour,colours favorite:favourite license:licence
  expire:expiry,expiries resolve:resolution verify:verification notify:notification,notifications
  compile:compilation deliver:delivery recover:recovery describe:description subscribe:subscription,subscriptions
`;

export const BASE_FORMS = new Map(
  words(FORMS).flatMap((group) => {
    const [base = '', ...forms] = group.split(/[:,]/);
    return forms.map((form): [string, string] => [form, base]);
  }),
);

/** Developers' abbreviations. A query's word also finds the rest of its group, at a lower weight. `_` is a space. */
export const ABBREVIATIONS = words(`
  app,application arg,argument auth,authentication auth,authorization config,configuration db,database
  dep,dependency deps,dependency dev,development dir,directory,folder doc,documentation env,environment err,error
  func,function impl,implementation init,initialize js,javascript k8s,kubernetes lib,library max,maximum min,minimum
  mongo,mongodb msg,message param,parameter perf,performance pkg,package postgres,postgresql prod,production
  repo,repository spec,specification sync,synchronize temp,tmp,temporary ts,typescript util,utility var,variable
  a11y,accessibility admin,administrator async,asynchronous cert,certificate cmd,command cred,credential ctx,context
  i18n,internationalization l10n,localization num,number pwd,password py,python req,request txn,tx,transaction
  ci,continuous_integration cli,command_line cors,cross_origin e2e,end_to_end fk,foreign_key gc,garbage_collection
  jwt,json_web_token mfa,2fa,two_factor,multi_factor npe,null_pointer oom,out_of_memory pk,primary_key
  pr,pull_request,merge_request regex,regexp,regular_expression sso,single_sign_on ssr,server_side_rendering
  tz,timezone,time_zone ui,user_interface login,log_in,signin,sign_in logout,log_out,sign_out tls,ssl
  econnrefused,connection_refused econnreset,connection_reset eaddrinuse,address_in_use eacces,permission_denied
`).map((group) => group.split(',').map((form) => form.replaceAll('_', ' ')));

# Thirty checks for well-known Python mistakes. Half are one pattern, and half are full rules.
utcnow: {rule: {pattern: $D.utcnow()}, fires_on: [datetime.utcnow()]}
eval: {rule: {pattern: eval($X)}, fires_on: [eval(text)]}
mktemp: {rule: {pattern: tempfile.mktemp($$$)}, fires_on: [tempfile.mktemp()]}
system: {rule: {pattern: os.system($C)}, fires_on: [os.system(command)]}
unpickle: {rule: {pattern: pickle.loads($D)}, fires_on: [pickle.loads(data)]}
md5: {rule: {pattern: hashlib.md5($$$)}, fires_on: [hashlib.md5(data)]}
type-equal: {rule: {pattern: type($A) == $B}, fires_on: [type(a) == int]}
equal-none: {rule: {pattern: $A == None}, fires_on: [a == None]}
range-len: {rule: {pattern: range(len($A))}, fires_on: [range(len(items))]}
elapsed: {rule: {pattern: time.time() - $T}, fires_on: [time.time() - start]}
in-keys: {rule: {pattern: $K in $D.keys()}, fires_on: [key in table.keys()]}
open-read: {rule: {pattern: open($$$).read()}, fires_on: [open(path).read()]}
not-implemented: {rule: {pattern: raise NotImplemented}, fires_on: [raise NotImplemented]}
event-loop: {rule: {pattern: asyncio.get_event_loop()}, fires_on: [asyncio.get_event_loop()]}
sorted-first: {rule: {pattern: 'sorted($A)[0]'}, fires_on: ['sorted(items)[0]']}
no-timeout:
  rule:
    pattern: requests.get($$$)
    not: {has: {stopBy: end, kind: keyword_argument, has: {field: name, regex: ^timeout$}}}
  fires_on: [requests.get(url)]
shell:
  rule: {pattern: subprocess.$F($$$), has: {stopBy: end, kind: keyword_argument, regex: ^shell=True$}}
  fires_on: ['subprocess.run(command, shell=True)']
no-encoding:
  rule: {pattern: open($P), inside: {kind: as_pattern}}
  fires_on: ['with open(path) as file: pass']
unsafe-yaml:
  rule: {pattern: yaml.load($$$), not: {has: {stopBy: end, regex: SafeLoader}}}
  fires_on: [yaml.load(text)]
dropped-task:
  rule: {pattern: $L.create_task($$$), inside: {kind: expression_statement}}
  fires_on: [loop.create_task(work())]
dropped-replace:
  rule: {pattern: '$S.replace($A, $B)', inside: {kind: expression_statement}}
  fires_on: ['text.replace(a, b)']
sleep-in-async:
  rule: {pattern: time.sleep($T), inside: {stopBy: end, kind: function_definition, regex: ^async}}
  fires_on: ['async def f(): time.sleep(1)']
remove-in-loop:
  rule:
    pattern: $L.remove($X)
    inside: {stopBy: end, kind: for_statement, has: {field: right, pattern: $L}}
  fires_on: ['for a in items: items.remove(a)']
strip-suffix:
  rule: {pattern: $S.rstrip($E)}
  constraints: {E: {regex: '^.\.[a-z]{2,}.$'}}
  fires_on: [name.rstrip('.txt')]
formatted-sql:
  rule: {any: [{pattern: $C.execute($Q % $A)}, {pattern: $C.execute($Q.format($$$))}]}
  fires_on: [cursor.execute(query % name)]
cached-method:
  rule: {kind: decorator, regex: lru_cache, inside: {stopBy: end, kind: class_definition}}
  fires_on: ["class A:\n  @lru_cache\n  def f(self): pass"]
acquire-without-try:
  rule: {kind: expression_statement, has: {pattern: $L.acquire()}, not: {precedes: {kind: try_statement}}}
  fires_on: [lock.acquire()]
exists-then-mkdir:
  rule:
    pattern: os.makedirs($P)
    inside: {stopBy: end, kind: if_statement, has: {field: condition, pattern: not os.path.exists($P)}}
  fires_on: ['if not os.path.exists(p): os.makedirs(p)']
swallowed:
  rule: {kind: except_clause, regex: ^except BaseException, not: {has: {stopBy: end, kind: raise_statement}}}
  fires_on: ["try: f()\nexcept BaseException: pass"]
late-default:
  rule: {pattern: $M.now(), inside: {kind: default_parameter}}
  fires_on: ['def f(at=datetime.now()): pass']

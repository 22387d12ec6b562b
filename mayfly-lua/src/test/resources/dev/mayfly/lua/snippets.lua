return {unpack({'a','b'})}, _VERSION, table.getn({1,2,3}), table.maxn({[10]=1}), table.unpack, string.gfind == string.gmatch
return tostring(10/2), tostring(1e15), tostring(1/3), ''..1700000000123, tostring(1e100), tostring(0.1+0.2), tostring(2^63), 1e14 .. '', 123456789012345 .. '', 1e-5 .. '', 0.0001 .. '', 5e-324 .. '', 99999999999999.9 .. ''
local z=0 return tostring(-z), 1/z, -1/z, tostring(1/z)
return tonumber('0x10'), tonumber('1e3'), tonumber(' 12 '), tonumber('12a'), tonumber(''), tonumber('inf'), tonumber('+5'), tonumber('1d'), tonumber('0x'), tonumber('1e'), tonumber('.5'), tonumber('5.'), tonumber('.'), tonumber('0x1p4'), tonumber('0x.8'), tonumber('1\0'), tonumber('- 1'), tonumber('infinity'), tonumber(nil)
return tonumber('10',2), tonumber('-ff',16), tonumber('0x1f',16), tonumber('z',36), tonumber('8',8), tonumber(' 7 ',8), tonumber('ffffffffffffffffff',16), tonumber(11,2)
return tonumber()
return tonumber('1',99)
local function f(...) return arg.n, arg[2] end return f(1,2)
local function f(...) local a = ... return arg end return f(1,2)
return '\x41\65\0651\a\b\f\v\q', [[a[[b]], [==[]]]=]]==]
return '\255' > 'a', 'a\0b' < 'a\0c', 'a' < 'B', '' < 'a', 'a' <= 'a'
return #{1,2,nil,4}, #{nil,nil,3}, #{1,nil,3,nil}, #{n=1}, #{nil}, #{1,2,3,nil,nil,6,nil}
local t={} t[1]=1 t[2]=2 t[4]=4 local u={} u[1]=1 u[4]=4 local v={} for i=10,1,-1 do v[i]=i end return #t, #u, #v
local t={1,2,3,4,5} t[3]=nil local a=#t t[5]=nil return a, #t
return {'b',[1]='a'}, {[1]='a','b'}, {x=1,x=2}, {[1.5]=1,[true]=2;3}
local function f() return 1,2,3 end return {f(),f()}, {f(),x=1}, {x=1,f()}, {(f())}, f()
return #setmetatable({},{__len=function() return 5 end})
error('boom',0)
error('boom')
return xpcall(function() error({1}) end,function(e) return e end)
error()
error(5)
local function f() error('up',2) end local function g() f() end g()
local function f() error('up',2) end local function g() return f() end g()
local function f() error('up',3) end local function g() f() end g()
return pcall(error,'x'), pcall(error), pcall(string.rep), pcall(5)
local n,t=1,{} local function f() n=n+1 return 10 end t[n]=f() return n+f(), n..f(), t
local x={} return x.a+1
local x={} return x.a.b.c
local x={} x.a.b=1
local x={} return x[1][2]
local x={} x:go()
local x (function() x() end)()
local x (function() return #x end)()
local x return 'a'..x..'b'
local x,y={} return x..y
local x={} return -x
return 1<'2'
return {}<{}
return nil>1
return 'a'+1
return '10'+1, '0x10'*'2', -'3', 10 ..20
local t={} t[nil]=1
local t={} t[0/0]=1
local t={[0]=1} local z=0 return t[-z], t[0/0], t[nil]
return ('x'):rep()
return ('x'):bad()
local t={rep=string.rep} return t:rep(2)
assert(false)
assert(nil,'why')
assert()
return assert(1,2,3)
return select('#'), select('#',nil,nil), select(2,'a','b','c'), select(-1,1,2), select(5,1)
return select(0)
return unpack({1,2,3},2), unpack({1,2},0,3)
return unpack({},1,1e9)
return #{unpack({},1,7990)}
for i=1,'x' do end
for i={},1 do end
for i=1,2,nil do end
local r={} for i='1','2',0.5 do r[#r+1]=i end for i=3,1,-1 do r[#r+1]=i i=i*2 end for i=1,0 do r=nil end return r
for k in 5 do end
for k in pairs(nil) do end
local r={} for i=1,3 do r[i]=function() i=i+1 return i end end return r[1](), r[1](), r[2]()
local r,i={},0 repeat local j=i i=i+1 r[i]=function() return j end until j>=2 return r[1](), r[3]()
local r={} for k,v,w in ipairs({5,6,nil,8}) do r[k]={v,w} end return r
local t={a=1,b=2,c=3,4,5} for k in pairs(t) do t[k]=nil end return next(t)
local t,n={a=1,b=2,7},0 local k,v=next(t) while k do n=n+v k,v=next(t,k) end return n
return next({},'x')
local f,s,c=ipairs({7}) return c, f(s,0), f(s,1)
local function range(n) return function(_,i) if i<n then return i+1,i*i end end,nil,0 end local s=0 for a,b in range(4) do s=s+a*b end return s
local a,b,c=1,2 a,b=b,a local t={} local i=1 i,t[i]=2,5 return a,b,c,t,i
local a={} a={a} local b=1 b=false or b return a,b
local function f(n) if n==0 then return 'end' end return f(n-1) end return f(100000)
local function f(n) if n==0 then return 0 end return 1+f(n-1) end return f(15000)
local function f() return 1+f() end return f()
local function f() return string.gsub('a','a',f) end return f()
local o={n=1} function o:add(d) self.n=self.n+d return self end function o.get(s) return s.n end return o:add(2):add(3):get()
local m={__add=function(a,b) return 'add' end,__sub=function() return 'sub' end,__mul=function() return 'mul' end,__div=function() return 'div' end,__mod=function() return 'mod' end,__pow=function() return 'pow' end,__unm=function() return 'unm' end,__concat=function(a,b) return type(a)..type(b) end} local t=setmetatable({},m) return t+1,1-t,t*t,'a'/t,t%2,2^t,-t,1 ..t,'a'..'b'..t..'c'..'d'
local m={__eq=function() return 1 end,__lt=function(a,b) return a[1]<b[1] end} local a,b=setmetatable({1},m),setmetatable({2},m) return a==b,a~=b,a<b,a<=b,a>=b,a=={},rawequal(a,b)
local t=setmetatable({},{__index=function(t,k) return k..'!' end,__newindex=function(t,k,v) rawset(t,k,v*2) end,__call=function(s,a,b) return a+b,s end,__tostring=function() return 'T' end}) t.a=1 t.a=t.a+1 return t.x,t[1],t.a,tostring(t),t(1,2)
local base={x=1} local store={} local t=setmetatable({},{__index=setmetatable({},{__index=base}),__newindex=store}) t.y=2 return t.x,t.y,store,rawget(t,'x')
local t={} setmetatable(t,{__index=t}) return t.x
local t=setmetatable({},{__index=5}) return t.x
local t=setmetatable({},{__metatable='no'}) return getmetatable(t), pcall(setmetatable,t,{})
return getmetatable('').__index==string, getmetatable(1), setmetatable({},1)
string.x=1
x=1
return pcall(rawset,math,'a',1), pcall(table.insert,math,1), pcall(setmetatable,math,{})
getmetatable('').__index=nil
return xpcall(function() error('a') end,function(e) return e..'b',2 end)
return xpcall(function(...) return select('#',...),2 end,type,5)
return xpcall(error,error)
local c=coroutine.wrap(function(a) local b=coroutine.yield(a+1) return b*2 end) return c(1),c(5),pcall(c)
local c=coroutine.wrap(function() error('in') end) c()
local c=coroutine.create(function(...) local function deep(n) if n==0 then return coroutine.yield(1,2) end return (deep(n-1)) end for i=1,3 do coroutine.yield(deep(300)) end end) local r={} for i=1,8 do r[i]={coroutine.resume(c,i)} end return r,coroutine.status(c)
local a a=coroutine.create(function() local b=coroutine.create(function() return coroutine.status(a),coroutine.resume(a) end) return coroutine.status(a),coroutine.running()==a,coroutine.resume(b) end) return coroutine.running(),coroutine.resume(a)
return coroutine.resume(coroutine.create(function() return pcall(coroutine.yield,1) end))
return coroutine.resume(coroutine.create(function() local x x.y=1 end))
return coroutine.yield()
return coroutine.create(type)
return coroutine.resume(1)
local s=0 for v in coroutine.wrap(function() for i=1,50 do coroutine.yield(i) end end) do s=s+v end return s
return loadstring('return ...')(1,2)
local parts={'return ','1+','2'} return load(function() return table.remove(parts,1) end)()
return pcall(loadstring('error("x")','=name')), select(2,pcall(loadstring('error("x")','@file'))), pcall(loadstring('\nerror("x")'))
return pcall(loadstring('error("x") --'..('y'):rep(90)))
return loadstring('x = = 1 --'..('y'):rep(90))
return loadstring(string.dump(function() end))==nil
return loadstring('local t = {}\n\nlocal n = 1 +\n t.x\n + 2'), pcall(loadstring('local t = {}\r\n\r\nlocal n = 1 +\n t.x\n + 2'))
return pcall(loadstring('--[[\n\n]]local s = [[\na\n]] local f\nf(1,\n2)'))
local r={} for i,s in ipairs{'return "a','return "a\nb"','return "\\300"','break','for i=1 do end','for i do end','for a,b=1 do end','x y','return 1 2','f(','if x then\n\nelse','x=[[','--[[','x=[=','x=1..2','x=0xg','local 1','a.b:c=1','f()=1','(a)=1','function f(a,) end','function f() return ... end','f\n(1)','x={1 2}','x={\n1','x=~1','x=\1','return;;','goto x','x=1e+','while 1 do break x=1 end','local function','x="a"b', ('('):rep(300)} do r[i]=select(2,loadstring(s,'=s')) end return r
return select(2,loadstring('local a'..(',a'):rep(200),'=s'))
return loadstring('return 1'..('+1'):rep(300))(), #loadstring('return {'..('1,'):rep(5000)..'}')()
return table.concat({1,2.5,'a'},', '), table.concat({1,2,3},'',2), table.concat({},'x'), table.concat({1,2},3), pcall(table.concat,{1,{}})
local t={1,2,3} table.insert(t,1,0) table.insert(t,9) table.insert(t,8,'x') table.insert(t,0,'z') return t, table.remove(t,1), table.remove({}), table.remove(t,50)
table.insert({},1,2,3)
table.setn({},1)
local s=0 table.foreach({a=1,b=2},function(k,v) s=s+v end) return s, table.foreachi({4,5},function(i,v) if i==2 then return v end end)
table.sort({1,'a',2})
table.sort({3,2,1,4,5,6},function() return true end)
return math.fmod(-7,3), math.fmod(7.5,2), math.pow(2,10), math.log10(1000), math.ldexp(1,4), math.huge, math.pi, math.mod(5,0), math.deg(1), math.rad(1), math.sqrt(2), math.max(1,5,2), math.min(3,'2'), 1^(0/0), -2^2, 2^3^2, -7%3, 7%-3, 5%0, 5%math.huge
return {math.modf(-3.5)}, {math.modf(1/0)}, {math.frexp(10)}, {math.frexp(5e-324)}, {math.frexp(0)}
return string.format('%.10f %.10f %.10f %.10f %.10f %.10f',math.sin(1),math.cos(1),math.exp(1),math.log(2),math.atan2(1,2),math.tanh(1))
math.randomseed(5) local a,b,c=math.random(),math.random(100),math.random(5,1000) math.randomseed(-7) return a,b,c,math.random()
return math.random(0)
return math.max()
return bit.tobit(2^53), bit.tobit(1.5), bit.tobit(2.5), bit.tobit(2^32+5), bit.tohex(65535,-2147483648), bit.tohex(255,2), bit.tohex(-1), bit.bor(1,2,4,8)
return string.format('%q','a\0\r\n"\\'), string.format('%s','a\0b'), string.format('%c%5c',0,65), string.format('%5s|%-5s|%.2s',1.5,'b','xyz'), string.format('%d %x %i %u %%',2^63,-1,-2^53,-1)
return pcall(string.format,'%d'), pcall(string.format,'%y',1), pcall(string.format,'%100d',1), pcall(string.format,'%------d',1), pcall(string.format,'%s',{})
return string.format('%',1)
return ('abc'):gsub('','-'), ('abc'):gsub('b','%%%0%1'), ('abc'):gsub('b','%x'), ('THE (quick) fox'):gsub('%f[%a]%a+','W'), ('f(a(b)c)'):match('%b()'), ('abc'):find('',10)
return ('a b c'):gsub('%w',{a=1,b=false}), ('abc'):gsub('()(.)',function(p,c) return p>1 and c:upper() end), pcall(string.gsub,'a','a',function() return {} end)
return ('a'):gsub('a',true)
return string.char(256)
return ('x'):rep(9000):byte(1,-1)
return cjson.encode({}), cjson.encode({v=15947634569000323}), cjson.encode({'/\127\1\n"\200',1e15,0.1,2^53,true,cjson.null}), cjson.encode({[1]=1,[3]=3}), cjson.encode({[1.5]=1}), cjson.encode(nil), tostring(cjson.null)
return cjson.encode({1,[20]=1})
return cjson.encode({[true]=1})
return cjson.encode(type)
return cjson.encode(0/0)
return cjson.encode(1,2)
local t={} t[1]=t return cjson.encode(t)
return cjson.decode(('['):rep(1001))
return cjson.decode('"\\ud83d\\ude00\\u00e9\\u0000\\/"'), cjson.decode('[nan,0x10,+1,-inf,01,1.e1]'), pcall(cjson.decode,'"\\ud83d"')
local j=cjson.new() j.encode_sparse_array(true) j.encode_number_precision(3) j.encode_invalid_numbers('null') j.decode_invalid_numbers(false) return j.encode({[20]=1234.5}), j.encode(1/0), select(2,pcall(j.decode,'01')), select(2,pcall(j.decode,'nan')), j.encode_max_depth(), j.encode_invalid_numbers(), j.encode_sparse_array()
local j=cjson.new() j.encode_invalid_numbers(true) return j.encode({1/0,-1/0}), pcall(j.encode_number_precision,15)
return cmsgpack.pack(1.5,2^63,1/0,type,cjson.null,{},{a=1},{[2]=1},('x'):rep(40),nil), #cmsgpack.pack(('x'):rep(70000))
local t={} t[1]=t return cmsgpack.pack(t)
return cmsgpack.pack()
return {cmsgpack.unpack_one('\1\2',0)}, {cmsgpack.unpack_one('\1\2',1)}, {cmsgpack.unpack_limit('\1\2\3',2)}, pcall(cmsgpack.unpack_one,'\1',5)
local p=struct.pack('dLc0',7,2,'hi') return p, struct.unpack('dLc0',p)
return struct.size('!bid'), pcall(struct.size,'s'), pcall(struct.pack,'i33',1), pcall(struct.pack,'z',1), pcall(struct.unpack,'b','a',0)
return struct.pack('c3','a')
return struct.pack('bb',1)
return collectgarbage(), type(collectgarbage('count')), type(gcinfo()), type(os.clock()), pcall(collectgarbage,'x')

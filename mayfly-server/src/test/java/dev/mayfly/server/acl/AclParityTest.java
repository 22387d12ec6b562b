package dev.mayfly.server.acl;

import dev.mayfly.server.Parity;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class AclParityTest {
  @AutoClose private final Parity parity = new Parity();

  @Test
  void subcommandsAndEnforcement() {
    parity.check(
        """
        ACL WHOAMI
        ACL GETUSER default
        ACL GETUSER nobody
        ACL CAT
        ~ACL CAT hash
        ACL CAT nothing
        ACL CAT a b
        ACL GENPASS 0
        ACL GENPASS x
        ACL LOG x
        ACL LOG -1
        ACL LOAD
        ACL SAVE
        ACL DELUSER default
        ACL SETUSER "a b"
        ACL SETUSER u (+get ~a
        ACL SETUSER u +config|get|x
        ACL SETUSER u +config|nothing
        ACL SETUSER u -get|x
        ACL SETUSER u +get|
        ACL SETUSER u reset -debug +cluster|slots +select|0 +config|get +config -config|set resetdbs
        ACL GETUSER u
        ACL SETUSER u reset on >pw +@all -lpush ~a* %R~r* %W~w* &news.* db=0,1 (+lpush ~l* db=0)
        ACL LIST
        ACL USERS
        ACL DRYRUN nobody get a
        ACL DRYRUN u nothing
        ACL DRYRUN u get
        ACL DRYRUN u config nothing
        AUTH pw
        AUTH u wrong
        AUTH u pw
        ACL WHOAMI
        CLIENT KILL USER nobody
        CLIENT KILL USER u
        SET w 1
        SET w 1 GET
        GET w
        STRLEN w
        MSET a 1 b 2
        LPUSH l 1
        LPUSH a 1
        RPUSH a 2 1
        SORT a STORE w
        SORT a STORE r
        SORT a STORE r BY STORE ALPHA
        SORT a BY nosort
        SORT a BY a*
        SORT a GET a*
        SORT a GET #
        PUBLISH news.1 x
        PUBLISH other x
        SUBSCRIBE news.1 other
        PSUBSCRIBE news.1*
        EVAL "return redis.pcall('get', 'b')" 0
        EVAL "return redis.pcall('lpush', 'a', 1)" 0
        EVAL "return 1" 1 r
        EVAL "#!lua\\nreturn redis.call('llen', 'a')" 0
        EVAL "return {redis.acl_check_cmd('get', 'a'), redis.acl_check_cmd('get', 'b')}" 0
        EVAL "return {redis.acl_check_cmd('get'), redis.acl_check_cmd('publish')}" 0
        MULTI
        SELECT 1
        LPUSH l 1
        EXEC
        MULTI
        ACL SETUSER u clearselectors -set resetkeys ~x resetchannels db=0 -flushdb
        SET a 1
        GET a
        PUBLISH news.1 x
        SELECT 1
        EXEC
        SELECT 2
        FLUSHALL
        EVAL "return redis.pcall('select', 2)" 0
        ACL SETUSER u -dbsize
        EVAL "#!lua\\nreturn 1" 0
        AUTH default any
        ACL SETUSER u off
        AUTH u pw
        ACL DELUSER u u nobody
        """);
  }

  @Test
  void randomRules() {
    parity.checkRandom(
        10,
        1500,
        """
        ACL SETUSER {u|v} {on|off|nopass|resetpass|>a|>b|<a|#12|reset|clearselectors|skip-sanitize-payload|junk}
        ACL SETUSER {u|v} {+|+|-}{@all|@all|@read|@WRITE|@slow|@pubsub|@nothing|get|SET|config|nothing}
        ACL SETUSER {u|v} {~a*|~b|%R~a*|%W~a*|%RW~c|%R~*|%X~a|%~a|allkeys|resetkeys|resetkeys}
        ACL SETUSER {u|v} {&a*|&b|allchannels|resetchannels|db=0|db=1,0|db=2|db=x|db=-1|alldbs|alldbs|resetdbs}
        ACL SETUSER {u|v} ({+get|+@write|+@all|on} {~b|%R~a*|&b} {db=1|alldbs|~c})
        ACL GETUSER {u|v}
        ACL DRYRUN {u|v} {get|strlen|incr|del|watch|select|subscribe|psubscribe|ssubscribe} {a|b|c|a*|1}
        ACL DRYRUN {u|v} {set|rename|mget|publish|spublish|lpush|sunionstore|blpop} {a|b|c} {a|b|c}
        ACL DRYRUN {u|v} {flushall|flushdb|ping|config get x|swapdb 0 1|swapdb 1 2|eval x 1 a|xread streams a b 0 0}
        ACL DRYRUN {u|v} {set a 1 get|bitfield a get u8 0|bitfield a set u8 0 1|sort a store b|migrate h 1 "" 0 1 keys a b}
        """);
  }
}

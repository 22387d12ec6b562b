package dev.mayfly.server.clients;

import dev.mayfly.server.Parity;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ConnectionParityTest {
  @AutoClose private static final Parity PARITY = new Parity();

  @Test
  void transactions() {
    PARITY.checkRandom(
        1,
        1500,
        """
        {MULTI|MULTI|EXEC|EXEC|DISCARD|UNWATCH|EXEC x}
        {WATCH a|WATCH a b|SET a 1|SET b x|INCR a|INCR b|DEL a|GET a|PING|FLUSHDB|SWAPDB 0 1|SELECT {0|1}}
        {SET a 1|INCR a|GET b|GET b|GET b|GET|nosuch x}
        """);
  }

  @Test
  void theConnectionAndItsErrors() {
    PARITY.check(
        """
        PING a b
        HELLO 4
        HELLO x
        HELLO 2 foo
        HELLO 2 SETNAME "a b"
        AUTH x
        AUTH default x
        AUTH a b
        AUTH a b c
        CLIENT
        CLIENT foo
        CLIENT GETNAME
        CLIENT SETNAME "a b"
        CLIENT SETNAME ab
        CLIENT GETNAME
        CLIENT SETINFO lib-name "a b"
        CLIENT SETINFO foo x
        CLIENT KILL 1.1.1.1:1
        CLIENT KILL ID 0
        CLIENT KILL ID 999999 TYPE pubsub
        CLIENT KILL TYPE foo
        CLIENT KILL USER foo
        CLIENT KILL MAXAGE x
        CLIENT KILL IDLE 0
        CLIENT KILL DB 99
        CLIENT KILL FLAGS ?
        CLIENT LIST ID x
        CLIENT LIST NAME nobody
        CLIENT NO-TOUCH x
        CLIENT PAUSE x
        CLIENT PAUSE -1
        CLIENT PAUSE 1 foo
        PUBSUB NUMSUB a b
        PUBSUB CHANNELS a b
        PUBSUB SHARDCHANNELS
        PUBLISH a b
        UNSUBSCRIBE
        SUNSUBSCRIBE a
        SCAN x
        SCAN 0 COUNT 0
        SCAN 0 TYPE foo
        SCAN 0 MATCH
        SCAN 0
        RANDOMKEY
        CLUSTER INFO
        ASKING
        READONLY
        OBJECT ENCODING missing
        MEMORY USAGE a SAMPLES -1
        FLUSHALL x
        SHUTDOWN ABORT
        SHUTDOWN ABORT NOW
        RESET
        CLIENT GETNAME
        """);
  }

  @Test
  void trackingOptions() {
    PARITY.checkRandom(
        2,
        500,
        """
        CLIENT TRACKING {ON|ON|OFF|x} {|BCAST|OPTIN|OPTOUT} {|NOLOOP|OPTIN|PREFIX a|PREFIX ab|PREFIX b PREFIX bc|REDIRECT 999999}
        CLIENT {CACHING YES|CACHING NO|CACHING x|GETREDIR|TRACKINGINFO|TRACKINGINFO}
        """);
  }
}

package dev.mayfly.bench.soak;

import static java.util.stream.Collectors.joining;

import dev.mayfly.server.client.ErrorReply;
import dev.mayfly.server.client.Replies;
import dev.mayfly.server.client.RespClient;
import dev.mayfly.testkit.Templates;
import java.io.IOException;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Moves money between accounts in every way that is atomic, also from clients that vanish half way.
 * The balances must add up to nothing whenever anybody looks, on the primary or the replica.
 */
record Bank(int port, int replicaPort) implements Workload {
  static final String PREFIX = "kept:account:";

  private static final int ACCOUNTS = 20;
  private static final int REST_MILLIS = 15;
  private static final Pattern LOADING = Pattern.compile("^LOADING");
  private static final String BODY =
      "redis.call('DECRBY', KEYS[1], ARGV[1]) return redis.call('INCRBY', KEYS[2], ARGV[1])";
  private static final String LIBRARY =
      "#!lua name=bank\nredis.register_function('pay', function(KEYS, ARGV) " + BODY + " end)";
  private static final String READ_ALL =
      IntStream.range(0, ACCOUNTS).mapToObj(i -> PREFIX + i).collect(joining(" ", "MGET ", ""));
  private static final Templates TRANSFERS =
      new Templates(
          """
          MULTI;DECRBY ACCOUNT 7;INCRBY ACCOUNT 3;INCRBY ACCOUNT 4;EXEC
          {EVAL "BODY"|FCALL pay} 2 ACCOUNT ACCOUNT {1..99}
          """
              .replace("BODY", BODY)
              .replace("ACCOUNT", PREFIX + "{0.." + (ACCOUNTS - 1) + "}"));

  @Override
  public void start(RespClient primary, Crew crew) {
    primary.text("FUNCTION", "LOAD", LIBRARY);
    for (int i = 0; i < 2; i++) {
      crew.hire(
          "teller", port, REST_MILLIS, (client, random) -> Commands.run(client, transfer(random)));
      crew.hire("watching teller", port, REST_MILLIS, Bank::transferUnderWatch);
    }
    crew.hire("vanishing teller", port, 4 * REST_MILLIS, (_, random) -> vanish(random));
    crew.hire("auditor", port, REST_MILLIS, (client, _) -> finish(client));
    crew.hire("replica's auditor", replicaPort, REST_MILLIS, (client, _) -> finish(client));
  }

  @Override
  public void finish(RespClient server) {
    Object balances = Commands.run(server, READ_ALL, LOADING);
    if (!(balances instanceof ErrorReply)) {
      long sum = Replies.list(balances).stream().mapToLong(Bank::amount).sum();
      Fault.require(sum == 0, "the balances add up to %d", sum);
    }
  }

  private static String transfer(Random random) {
    return TRANSFERS.draw(random);
  }

  /** It writes balances that it has worked out itself, so a WATCH that misses a change shows. */
  private static void transferUnderWatch(RespClient client, Random random) {
    String payer = PREFIX + random.nextInt(ACCOUNTS / 2);
    String payee = PREFIX + random.nextInt(ACCOUNTS / 2, ACCOUNTS);
    client.text("WATCH", payer, payee);
    long left = amount(client.call("GET", payer)) - 1;
    long got = amount(client.call("GET", payee)) + 1;
    Commands.run(client, "MULTI;SET %s %d;SET %s %d;EXEC".formatted(payer, left, payee, got));
  }

  private void vanish(Random random) throws IOException {
    String unfinished = "WATCH %s0;MULTI;DECR %s1".formatted(PREFIX, PREFIX);
    Commands.sendAndVanish(Patience.connect(port), transfer(random) + ";" + unfinished);
  }

  private static long amount(@Nullable Object balance) {
    return balance == null ? 0 : Long.parseLong(Replies.text(balance));
  }
}

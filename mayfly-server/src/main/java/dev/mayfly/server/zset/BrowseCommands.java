package dev.mayfly.server.zset;

import static dev.mayfly.server.core.Flag.READONLY;

import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.engine.index.Walker;
import dev.mayfly.engine.zset.SortedSet;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.CommandError;
import dev.mayfly.server.core.CommandTable.Declarer;
import dev.mayfly.server.keys.ScanOptions;
import dev.mayfly.server.resp.Doubles;
import dev.mayfly.server.resp.Reply;
import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;

/** The commands that read members in no promised order: by cursor, or at random. */
final class BrowseCommands {
  /** Walking a set beats drawing ranks until it has this many members for each one wanted. */
  private static final int WALK_RATIO = 16;

  private BrowseCommands() {}

  static void declare(Declarer commands) {
    commands
        .add(
            "zscan",
            -3,
            "key cursor [MATCH pattern] [COUNT count] [NOSCORES]",
            "Lists the members a few at a time.",
            call -> new Scan(call).run())
        .flags(READONLY)
        .key("RO access");
    commands
        .add(
            "zrandmember",
            -2,
            "key [count [WITHSCORES]]",
            "Gives random members.",
            BrowseCommands::random)
        .flags(READONLY)
        .key("RO access");
  }

  private static final class Scan {
    private final Call call;
    private final Slice score = new Slice();
    private final byte[] digits = new byte[Doubles.MAX_LENGTH];
    private boolean withScores = true;

    Scan(Call call) {
      this.call = call;
    }

    void run() {
      long position = ScanOptions.cursor(call, 2);
      SortedSet set = Workspace.read(call, 1);
      ScanOptions options =
          new ScanOptions(call, set.size() == 0 ? call.argc() : 3, this::readOption);
      position = Long.compareUnsigned(position, Walker.END) < 0 ? position : Walker.END - 1;
      Reply reply = call.reply();
      reply.array(2);
      reply.bulk(set.startScan(position, options.count()) % Walker.END);
      long mark = reply.open();
      long count = 0;
      while (set.nextScanned()) {
        if (options.matchesAll() || options.matches(set.copyMember())) {
          count++;
          reply.bulk(set.member());
          if (withScores) {
            reply.bulk(score.set(digits, 0, Doubles.write(set.score(), digits)));
          }
        }
      }
      reply.close(mark, Reply.Shape.ARRAY, withScores ? 2 * count : count);
    }

    private int readOption(int index) {
      if (call.arg(index).is("NOVALUES")) {
        throw CommandError.of("NOVALUES option can only be used in HSCAN");
      } else if (!call.arg(index).is("NOSCORES")) {
        return 0;
      }
      withScores = false;
      return 1;
    }
  }

  private static void random(Call call) {
    Reply reply = call.reply();
    if (call.argc() == 2) {
      SortedSet set = Workspace.read(call, 1);
      if (set.size() == 0) {
        reply.nil();
      } else {
        draw(reply, set, Listing.MEMBERS, 1);
      }
      return;
    }
    long count = call.longArg(2, -Long.MAX_VALUE, Long.MAX_VALUE);
    boolean withScores = call.argc() > 3;
    if (call.argc() > 4 || (withScores && !call.arg(3).is("WITHSCORES"))) {
      throw CommandError.syntax();
    } else if (withScores && Math.abs(count) > Long.MAX_VALUE / 2) {
      throw CommandError.of("value is out of range");
    }
    SortedSet set = Workspace.read(call, 1);
    Listing listing = Listing.of(reply, withScores);
    if (count >= set.size() || set.size() == 0) {
      listing.range(reply, set, 0, set.size(), true);
      return;
    }
    listing.start(reply, Math.abs(count));
    if (count < 0 || count == 1) {
      draw(reply, set, listing, Math.abs(count));
    } else if (count * WALK_RATIO > set.size()) {
      pickWhileWalking(reply, set, listing, (int) count);
    } else {
      drawDistinct(reply, set, listing, (int) count);
    }
  }

  private static void draw(Reply reply, SortedSet set, Listing listing, long count) {
    for (long i = 0; i < count && !reply.isAbandoned(); i++) {
      set.seek(ThreadLocalRandom.current().nextInt(set.size()));
      listing.entry(reply, set);
    }
  }

  private static void drawDistinct(Reply reply, SortedSet set, Listing listing, int count) {
    int[] ranks = new int[count];
    for (int distinct = 0; distinct < count; ) {
      for (int i = distinct; i < count; i++) {
        ranks[i] = ThreadLocalRandom.current().nextInt(set.size());
      }
      Arrays.sort(ranks);
      distinct = 1;
      for (int i = 1; i < count; i++) {
        if (ranks[i] != ranks[distinct - 1]) {
          ranks[distinct++] = ranks[i];
        }
      }
    }
    for (int rank : ranks) {
      set.seek(rank);
      listing.entry(reply, set);
    }
  }

  /** Takes each entry with the chance that leaves every subset equally likely. */
  private static void pickWhileWalking(Reply reply, SortedSet set, Listing listing, int count) {
    set.seek(0);
    for (int wanted = count, left = set.size(); wanted > 0; left--, set.step(1)) {
      if (ThreadLocalRandom.current().nextInt(left) < wanted) {
        listing.entry(reply, set);
        wanted--;
      }
    }
  }
}

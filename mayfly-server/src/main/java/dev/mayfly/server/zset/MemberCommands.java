package dev.mayfly.server.zset;

import static dev.mayfly.server.core.Flag.DENYOOM;
import static dev.mayfly.server.core.Flag.FAST;
import static dev.mayfly.server.core.Flag.READONLY;
import static dev.mayfly.server.core.Flag.WRITE;

import dev.mayfly.engine.Key;
import dev.mayfly.engine.record.Kind;
import dev.mayfly.engine.zset.SortedSet;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.CommandError;
import dev.mayfly.server.core.CommandTable.Declarer;
import dev.mayfly.server.core.Event;
import dev.mayfly.server.resp.Reply;

/** The commands that name their members. */
final class MemberCommands {
  private static final Event ZREM = new Event('z', "zrem");

  private MemberCommands() {}

  static void declare(Declarer commands) {
    commands
        .add(
            "zadd",
            -4,
            "key [NX|XX] [GT|LT] [CH] [INCR] score member [score member ...]",
            "Adds members or changes their scores.",
            call -> add(call, false))
        .flags(WRITE, DENYOOM, FAST)
        .key("RW update")
        .looksAhead(Lookaheads::scoredMembers);
    commands
        .add(
            "zincrby",
            4,
            "key increment member",
            "Adds to a member's score.",
            call -> add(call, true))
        .flags(WRITE, DENYOOM, FAST)
        .key("RW access update")
        .looksAhead(Lookaheads::incrementedMember);
    commands
        .add("zrem", -3, "key member [member ...]", "Removes members.", MemberCommands::remove)
        .flags(WRITE, FAST)
        .key("RW delete")
        .looksAhead(Lookaheads::removedMembers);
    commands
        .add(
            "zcard",
            2,
            "key",
            "Counts the members.",
            call -> call.reply().integer(Workspace.read(call, 1).size()))
        .flags(READONLY, FAST)
        .key("RO");
    commands
        .add(
            "zscore",
            3,
            "key member",
            "Gives a member's score.",
            call -> score(call, Workspace.read(call, 1), 2))
        .flags(READONLY, FAST)
        .key("RO access")
        .members(2, 1);
    commands
        .add(
            "zmscore",
            -3,
            "key member [member ...]",
            "Gives several members' scores.",
            MemberCommands::scores)
        .flags(READONLY, FAST)
        .key("RO access")
        .members(2, 1);
    commands
        .add(
            "zrank",
            -3,
            "key member [WITHSCORE]",
            "Counts the members below one.",
            call -> rank(call, false))
        .flags(READONLY, FAST)
        .key("RO access")
        .members(2, 2);
    commands
        .add(
            "zrevrank",
            -3,
            "key member [WITHSCORE]",
            "Counts the members above one.",
            call -> rank(call, true))
        .flags(READONLY, FAST)
        .key("RO access")
        .members(2, 2);
  }

  /** Reports a removal, and the end of the key if that took its last member. */
  static void reportRemoval(Call call, Key key, Event event) {
    call.changed(key, event);
    if (!key.exists()) {
      call.changed(key, Event.DEL);
    }
  }

  private static void add(Call call, boolean increments) {
    Workspace workspace = Workspace.of(call);
    Addition addition = workspace.addition(call, true);
    int words = call.argc() - addition.end();
    if (words == 0 || words % 2 != 0) {
      throw CommandError.syntax();
    }
    addition.check(words / 2, increments);
    double[] scores = workspace.scores(words / 2);
    for (int i = 0; i < words / 2; i++) {
      scores[i] = call.doubleArg(addition.end() + 2 * i, CommandError.NOT_A_FLOAT);
    }
    addition.run(call, scores, 2);
  }

  private static void remove(Call call) {
    Key key = call.write(1, Kind.ZSET);
    SortedSet set = Workspace.of(call).open(key);
    int removed = 0;
    for (int at = 2; at < call.argc(); at++) {
      removed += set.remove(call.arg(at)) ? 1 : 0;
    }
    if (removed > 0) {
      reportRemoval(call, key, ZREM);
    }
    call.reply().integer(removed);
  }

  private static void scores(Call call) {
    SortedSet set = Workspace.read(call, 1);
    call.reply().array(call.argc() - 2);
    for (int at = 2; at < call.argc(); at++) {
      score(call, set, at);
    }
  }

  private static void score(Call call, SortedSet set, int index) {
    if (set.find(call.arg(index))) {
      call.reply().decimal(set.score());
    } else {
      call.reply().nil();
    }
  }

  private static void rank(Call call, boolean reversed) {
    boolean withScore = call.argc() > 3;
    if (call.argc() > 4) {
      throw CommandError.wrongArity(call.command());
    } else if (withScore && !call.arg(3).is("WITHSCORE")) {
      throw CommandError.syntax();
    }
    SortedSet set = Workspace.read(call, 1);
    Reply reply = call.reply();
    if (!set.find(call.arg(2))) {
      if (withScore) {
        reply.nilArray();
      } else {
        reply.nil();
      }
      return;
    }
    if (withScore) {
      reply.array(2);
    }
    reply.integer(reversed ? set.size() - 1 - set.rank() : set.rank());
    if (withScore) {
      reply.decimal(set.score());
    }
  }
}

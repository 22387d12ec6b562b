package dev.mayfly.server.sets;

import static dev.mayfly.server.core.Flag.DENYOOM;
import static dev.mayfly.server.core.Flag.FAST;
import static dev.mayfly.server.core.Flag.READONLY;
import static dev.mayfly.server.core.Flag.WRITE;

import dev.mayfly.engine.Intent;
import dev.mayfly.engine.Key;
import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.engine.member.Sampler;
import dev.mayfly.engine.record.Kind;
import dev.mayfly.engine.set.SetCursor;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.CommandError;
import dev.mayfly.server.core.CommandTable.Declarer;
import dev.mayfly.server.core.Core;
import dev.mayfly.server.core.Effects;
import dev.mayfly.server.core.Event;
import dev.mayfly.server.core.Group;
import dev.mayfly.server.core.KeySpec;
import dev.mayfly.server.core.Local;
import dev.mayfly.server.members.MemberScan;
import dev.mayfly.server.members.Members;
import dev.mayfly.server.resp.Reply;

/** The commands that add, find, draw and remove the members of a set. */
public final class SetMemberCommands {
  static final Local<SetCursor> CURSOR =
      new Local<>(dispatcher -> new SetCursor(dispatcher.accessor()));

  private static final Local<Sampler> SAMPLER =
      new Local<>(dispatcher -> new Sampler(dispatcher.local(CURSOR)));
  private static final Event SADD = new Event('s', "sadd");
  private static final Event SREM = new Event('s', "srem");
  private static final Event SPOP = new Event('s', "spop");
  private static final String MEMBERS = "key member [member ...]";

  private SetMemberCommands() {}

  public static void install(Core core) {
    Declarer sets = core.commands().group(Group.SET);
    sets.add("sadd", -3, MEMBERS, "Adds members.", SetMemberCommands::sadd)
        .flags(WRITE, DENYOOM, FAST)
        .key("RW insert")
        .members(2, 1);
    sets.add(
            "srem",
            -3,
            MEMBERS,
            "Removes members.",
            call -> Members.remove(call, write(call), SREM))
        .flags(WRITE, FAST)
        .key("RW delete")
        .members(2, 1);
    sets.add(
            "smove",
            4,
            "source destination member",
            "Moves a member to another set.",
            SetMemberCommands::smove)
        .flags(WRITE, FAST)
        .keys(KeySpec.at(1, "RW access delete"), KeySpec.at(2, "RW insert"))
        .members(3, 1);
    sets.add(
            "spop",
            -2,
            "key [count]",
            "Removes random members and returns them.",
            SetMemberCommands::spop)
        .flags(WRITE, FAST)
        .key("RW access delete");
    sets.add(
            "sismember",
            3,
            "key member",
            "Says whether a set has a member.",
            call -> call.reply().integer(read(call).find(call.arg(2))))
        .flags(READONLY, FAST)
        .key("RO")
        .members(2, 1);
    sets.add(
            "smismember",
            -3,
            MEMBERS,
            "Says which of these members a set has.",
            SetMemberCommands::smismember)
        .flags(READONLY, FAST)
        .key("RO access")
        .members(2, 1);
    sets.add(
            "scard",
            2,
            "key",
            "Counts the members.",
            call -> call.reply().integer(read(call).size()))
        .flags(READONLY, FAST)
        .key("RO");
    sets.add("smembers", 2, "key", "Returns all members.", call -> replyWithAll(call, read(call)))
        .flags(READONLY)
        .key("RO access");
    sets.add(
            "srandmember",
            -2,
            "key [count]",
            "Returns random members, with repeats if the count is negative.",
            SetMemberCommands::srandmember)
        .flags(READONLY)
        .key("RO access");
    sets.add(
            "sscan",
            -3,
            "key cursor [MATCH pattern] [COUNT count]",
            "Returns the members, a few at a time.",
            call -> MemberScan.run(call, SetMemberCommands::read))
        .flags(READONLY)
        .key("RO access");
    SetAlgebraCommands.declare(sets);
  }

  static void replyWithAll(Call call, SetCursor set) {
    call.reply().set(set.size());
    Members.writeNames(set, call.reply());
  }

  private static SetCursor read(Call call) {
    return call.local(CURSOR).open(call.read(1, Kind.SET));
  }

  private static SetCursor write(Call call) {
    return call.local(CURSOR).open(call.write(1, Kind.SET));
  }

  private static void sadd(Call call) {
    SetCursor set = write(call);
    for (int index = 2; index < call.argc() && !set.key().exists(); index++) {
      set.expect(call.arg(index));
    }
    int added = 0;
    for (int index = 2; index < call.argc(); index++) {
      added += set.add(call.arg(index)) ? 1 : 0;
    }
    if (added > 0) {
      call.changed(set.key(), SADD);
    }
    call.reply().integer(added);
  }

  private static void smismember(Call call) {
    SetCursor set = read(call);
    call.reply().array(call.argc() - 2);
    for (int index = 2; index < call.argc(); index++) {
      call.reply().integer(set.find(call.arg(index)));
    }
  }

  private static void smove(Call call) {
    Slice member = call.arg(3);
    SetCursor set = write(call);
    if (!set.key().exists() || call.arg(1).equals(call.arg(2))) {
      call.reply().integer(set.find(member));
      return;
    }
    Key destination =
        Call.require(call.open(1, call.database(), call.arg(2), Intent.WRITE), Kind.SET);
    boolean moves = set.remove(member);
    if (moves) {
      Members.reportRemoval(call, set, SREM);
      if (set.open(destination).add(member)) {
        call.changed(destination, SADD);
      }
    }
    call.reply().integer(moves);
  }

  private static void srandmember(Call call) {
    if (!hasCount(call)) {
      Members.replyWithRandomName(call, read(call));
      return;
    }
    long count = Members.sampleCount(call);
    SetCursor set = read(call);
    Sampler sampler = call.local(SAMPLER);
    Reply reply = call.reply();
    reply.array(Members.startSample(sampler, count));
    while (sampler.next() && !reply.isAbandoned()) {
      reply.bulk(set.name());
    }
  }

  private static void spop(Call call) {
    boolean hasCount = hasCount(call);
    long count =
        hasCount
            ? call.longArg(2, 0, Long.MAX_VALUE, "value is out of range, must be positive")
            : 1;
    SetCursor set = write(call);
    if (!hasCount && !set.key().exists()) {
      call.reply().nil();
    } else if (count == 0 || !set.key().exists()) {
      call.reply().set(0);
    } else if (hasCount && count >= set.size()) {
      popAll(call, set);
    } else {
      if (hasCount) {
        call.reply().set(count);
      }
      popSome(call, set, count);
    }
  }

  private static void popAll(Call call, SetCursor set) {
    replyWithAll(call, set);
    if (call.logs()) {
      call.effect("DEL").add(call.arg(1));
    }
    set.key().delete();
    Members.reportRemoval(call, set, SPOP);
  }

  private static void popSome(Call call, SetCursor set, long count) {
    Effects effect = call.logs() ? call.effect("SREM").add(call.arg(1)) : null;
    for (long left = count; left > 0; left--) {
      Members.replyWithRandomName(call, set);
      if (effect != null) {
        effect.add(set.name());
      }
      set.remove();
    }
    Members.reportRemoval(call, set, SPOP);
  }

  private static boolean hasCount(Call call) {
    if (call.argc() > 3) {
      throw CommandError.syntax();
    }
    return call.argc() == 3;
  }
}

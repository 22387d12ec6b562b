package dev.mayfly.server.hashes;

import static dev.mayfly.engine.Key.NO_DEADLINE;
import static dev.mayfly.server.core.Flag.DENYOOM;
import static dev.mayfly.server.core.Flag.FAST;
import static dev.mayfly.server.core.Flag.READONLY;
import static dev.mayfly.server.core.Flag.WRITE;

import dev.mayfly.engine.hash.HashCursor;
import dev.mayfly.engine.member.Sampler;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.CommandError;
import dev.mayfly.server.core.CommandTable.Declarer;
import dev.mayfly.server.core.Core;
import dev.mayfly.server.core.Group;
import dev.mayfly.server.core.Local;
import dev.mayfly.server.members.MemberScan;
import dev.mayfly.server.members.Members;
import dev.mayfly.server.resp.Reply;

/** The commands that read, write and remove fields, and know nothing of their deadlines. */
public final class HashCommands {
  private static final String PAIRS = "key field value [field value ...]";
  private static final Local<Sampler> SAMPLER =
      new Local<>(dispatcher -> new Sampler(dispatcher.local(Hashes.CURSOR)));

  private HashCommands() {}

  public static void install(Core core) {
    Declarer hashes = core.commands().group(Group.HASH);
    declareReads(hashes);
    declareWrites(hashes);
    FieldCounterCommands.declare(hashes);
    FieldDeadlineCommands.declare(hashes);
    TimedAccessCommands.declare(hashes);
  }

  private static void declareReads(Declarer hashes) {
    hashes
        .add(
            "hget",
            3,
            "key field",
            "Returns a field's value.",
            call -> Hashes.replyWithValue(call, Hashes.read(call), 2))
        .flags(READONLY, FAST)
        .key("RO access")
        .members(2, 1);
    hashes
        .add(
            "hmget",
            -3,
            "key field [field ...]",
            "Returns several fields' values.",
            HashCommands::hmget)
        .flags(READONLY, FAST)
        .key("RO access")
        .members(2, 1);
    hashes
        .add(
            "hexists",
            3,
            "key field",
            "Says whether a field exists.",
            call -> call.reply().integer(Hashes.read(call).find(call.arg(2))))
        .flags(READONLY, FAST)
        .key("RO")
        .members(2, 1);
    hashes
        .add(
            "hstrlen",
            3,
            "key field",
            "Returns the length of a field's value.",
            HashCommands::hstrlen)
        .flags(READONLY, FAST)
        .key("RO")
        .members(2, 1);
    hashes
        .add(
            "hlen",
            2,
            "key",
            "Counts the fields.",
            call -> call.reply().integer(Hashes.read(call).size()))
        .flags(READONLY, FAST)
        .key("RO");
    hashes
        .add("hgetall", 2, "key", "Returns all fields and their values.", HashCommands::hgetall)
        .flags(READONLY)
        .key("RO access");
    hashes
        .add("hkeys", 2, "key", "Returns all fields.", HashCommands::hkeys)
        .flags(READONLY)
        .key("RO access");
    hashes
        .add("hvals", 2, "key", "Returns all values.", HashCommands::hvals)
        .flags(READONLY)
        .key("RO access");
    hashes
        .add(
            "hrandfield",
            -2,
            "key [count [WITHVALUES]]",
            "Returns random fields, with repeats if the count is negative.",
            HashCommands::hrandfield)
        .flags(READONLY)
        .key("RO access");
    hashes
        .add(
            "hscan",
            -3,
            "key cursor [MATCH pattern] [COUNT count] [NOVALUES]",
            "Returns the fields, a few at a time.",
            call -> MemberScan.run(call, Hashes::read))
        .flags(READONLY)
        .key("RO access");
  }

  private static void declareWrites(Declarer hashes) {
    hashes
        .add(
            "hset",
            -4,
            PAIRS,
            "Sets fields, without deadlines.",
            call -> call.reply().integer(hset(call)))
        .flags(WRITE, DENYOOM, FAST)
        .key("RW update")
        .members(2, 2);
    hashes
        .add("hmset", -4, PAIRS, "The same as HSET, but replies OK.", HashCommands::hmset)
        .flags(WRITE, DENYOOM, FAST)
        .key("RW update")
        .members(2, 2);
    hashes
        .add("hsetnx", 4, "key field value", "Sets a field unless it exists.", HashCommands::hsetnx)
        .flags(WRITE, DENYOOM, FAST)
        .key("RW insert")
        .members(2, 2);
    hashes
        .add(
            "hdel",
            -3,
            "key field [field ...]",
            "Removes fields.",
            call -> Members.remove(call, Hashes.write(call), Hashes.HDEL))
        .flags(WRITE, FAST)
        .key("RW delete")
        .members(2, 1);
    hashes
        .add(
            "hgetdel",
            -5,
            "key " + FieldList.SYNTAX,
            "Returns fields' values and removes them.",
            HashCommands::hgetdel)
        .flags(WRITE, FAST)
        .key("RW access delete")
        .membersAfter("FIELDS", 1);
  }

  private static void hmget(Call call) {
    HashCursor hash = Hashes.read(call);
    call.reply().array(call.argc() - 2);
    for (int index = 2; index < call.argc(); index++) {
      Hashes.replyWithValue(call, hash, index);
    }
  }

  private static void hstrlen(Call call) {
    HashCursor hash = Hashes.read(call);
    call.reply().integer(hash.find(call.arg(2)) ? hash.value().length() : 0);
  }

  private static void hgetall(Call call) {
    HashCursor hash = Hashes.read(call);
    Reply reply = call.reply();
    reply.map(hash.size());
    for (hash.rewind(); hash.next(); ) {
      reply.bulk(hash.name());
      reply.bulk(hash.value());
    }
  }

  private static void hkeys(Call call) {
    HashCursor hash = Hashes.read(call);
    call.reply().array(hash.size());
    Members.writeNames(hash, call.reply());
  }

  private static void hvals(Call call) {
    HashCursor hash = Hashes.read(call);
    Reply reply = call.reply();
    reply.array(hash.size());
    for (hash.rewind(); hash.next(); ) {
      reply.bulk(hash.value());
    }
  }

  private static void hrandfield(Call call) {
    if (call.argc() == 2) {
      Members.replyWithRandomName(call, Hashes.read(call));
      return;
    }
    long count = Members.sampleCount(call);
    boolean withValues = call.argc() > 3;
    if (withValues && (call.argc() > 4 || !call.arg(3).is("WITHVALUES"))) {
      throw CommandError.syntax();
    }
    if (withValues && Math.abs(count) > Long.MAX_VALUE / 2) {
      throw CommandError.of("value is out of range");
    }
    HashCursor hash = Hashes.read(call);
    Sampler sampler = call.local(SAMPLER);
    Reply reply = call.reply();
    boolean inPairs = withValues && reply.isResp3();
    reply.array(Members.startSample(sampler, count) * (withValues && !inPairs ? 2 : 1));
    while (sampler.next() && !reply.isAbandoned()) {
      if (inPairs) {
        reply.array(2);
      }
      reply.bulk(hash.name());
      if (withValues) {
        reply.bulk(hash.value());
      }
    }
  }

  private static int hset(Call call) {
    if (call.argc() % 2 != 0) {
      throw CommandError.wrongArity(call.command());
    }
    HashCursor hash = Hashes.write(call);
    int added = Hashes.putAll(call, hash, 2, NO_DEADLINE);
    call.changed(hash.key(), Hashes.HSET);
    return added;
  }

  private static void hmset(Call call) {
    hset(call);
    call.reply().ok();
  }

  private static void hsetnx(Call call) {
    HashCursor hash = Hashes.write(call);
    boolean isNew = !hash.find(call.arg(2));
    if (isNew) {
      hash.putFound(call.arg(2), call.arg(3), NO_DEADLINE);
      call.changed(hash.key(), Hashes.HSET);
    }
    call.reply().integer(isNew);
  }

  private static void hgetdel(Call call) {
    int first = FieldList.first(call, 2, 1);
    HashCursor hash = Hashes.write(call);
    boolean removed = false;
    call.reply().array(call.argc() - first);
    for (int index = first; index < call.argc(); index++) {
      if (Hashes.replyWithValue(call, hash, index)) {
        hash.remove();
        removed = true;
      }
    }
    if (removed) {
      Members.reportRemoval(call, hash, Hashes.HDEL);
    }
  }
}

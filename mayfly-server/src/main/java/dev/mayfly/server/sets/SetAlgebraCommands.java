package dev.mayfly.server.sets;

import static dev.mayfly.server.core.Flag.DENYOOM;
import static dev.mayfly.server.core.Flag.READONLY;
import static dev.mayfly.server.core.Flag.WRITE;

import dev.mayfly.engine.Intent;
import dev.mayfly.engine.Key;
import dev.mayfly.engine.record.Kind;
import dev.mayfly.engine.set.SetAlgebra;
import dev.mayfly.engine.set.SetAlgebra.Operation;
import dev.mayfly.engine.set.SetCursor;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.CommandError;
import dev.mayfly.server.core.CommandTable.Declarer;
import dev.mayfly.server.core.Event;
import dev.mayfly.server.core.KeySpec;
import dev.mayfly.server.core.Local;
import dev.mayfly.server.resp.Reply;

/** Unions, intersections and differences, as replies or stored in a key. */
final class SetAlgebraCommands {
  private static final Local<SetAlgebra> ALGEBRA =
      new Local<>(dispatcher -> new SetAlgebra(dispatcher.accessor()));
  private static final Local<Key> SCRATCH =
      new Local<>(dispatcher -> dispatcher.accessor().newKey());

  private SetAlgebraCommands() {}

  static void declare(Declarer sets) {
    declare(sets, "sunion", Operation.UNION, "the members that any of the sets has.");
    declare(sets, "sinter", Operation.INTERSECTION, "the members that all of the sets have.");
    declare(sets, "sdiff", Operation.DIFFERENCE, "the members that only the first set has.");
    sets.add(
            "sintercard",
            -3,
            "numkeys key [key ...] [LIMIT limit]",
            "Counts the members that all of the sets have.",
            SetAlgebraCommands::sintercard)
        .flags(READONLY)
        .keys(KeySpec.counted(1, 1, "RO access"));
  }

  private static void declare(Declarer sets, String name, Operation operation, String result) {
    Event event = new Event('s', name + "store");
    sets.add(name, -2, "key [key ...]", "Returns " + result, call -> reply(call, operation))
        .flags(READONLY)
        .keys(KeySpec.range(1, -1, 1, "RO access"));
    sets.add(
            event.name(),
            -3,
            "destination key [key ...]",
            "Stores " + result,
            call -> store(call, operation, event))
        .flags(WRITE, DENYOOM)
        .keys(KeySpec.at(1, "OW update"), KeySpec.range(2, -1, 1, "RO access"));
  }

  private static void reply(Call call, Operation operation) {
    SetAlgebra algebra = open(call, operation, 1, call.argc());
    Reply reply = call.reply();
    if (algebra.canWalk()) {
      long mark = reply.open();
      long count = 0;
      algebra.startWalk();
      for (int size = algebra.nextBatch(); size > 0; size = algebra.nextBatch()) {
        for (int i = 0; i < size; i++) {
          reply.bulk(algebra.member(i));
        }
        count += size;
      }
      reply.close(mark, Reply.Shape.SET, count);
      return;
    }
    SetCursor result = openScratch(call);
    try {
      algebra.build(result);
      SetMemberCommands.replyWithAll(call, result);
    } finally {
      discard(result.key());
    }
  }

  private static void store(Call call, Operation operation, Event event) {
    SetAlgebra algebra = open(call, operation, 2, call.argc());
    // A closer look costs a walk, which beats evicting keys for a result that turns out small.
    long bytes = algebra.mostBytes();
    call.reserve(call.dispatcher().evictor().hasRoom(bytes) ? bytes : algebra.likelyBytes());
    SetCursor result = openScratch(call);
    try {
      algebra.build(result);
      int size = result.size();
      Key destination = call.open(1, Intent.WRITE);
      if (size > 0) {
        destination.moveFrom(result.key());
        call.changed(destination, event);
      } else if (destination.exists()) {
        call.delete(destination);
      }
      call.reply().integer(size);
    } finally {
      discard(result.key());
    }
  }

  private static void sintercard(Call call) {
    long keys = call.longArg(1, 1, Long.MAX_VALUE, "numkeys should be greater than 0");
    if (keys > call.argc() - 2) {
      throw CommandError.of("Number of keys can't be greater than number of args");
    }
    int end = 2 + (int) keys;
    long limit = 0;
    for (int index = end; index < call.argc(); index += 2) {
      if (!call.arg(index).is("LIMIT") || index + 1 == call.argc()) {
        throw CommandError.syntax();
      }
      limit = call.longArg(index + 1, 0, Long.MAX_VALUE, "LIMIT can't be negative");
    }
    call.reply()
        .integer(
            open(call, Operation.INTERSECTION, 2, end).count(limit == 0 ? Long.MAX_VALUE : limit));
  }

  private static SetAlgebra open(Call call, Operation operation, int first, int end) {
    SetAlgebra algebra = call.local(ALGEBRA).start(operation);
    for (int index = first; index < end; index++) {
      algebra.include(
          Call.require(call.open(index, call.database(), call.arg(index), Intent.READ), Kind.SET));
    }
    return algebra;
  }

  /** In the shard of the first key, so that a destination can take the result over as it is. */
  private static SetCursor openScratch(Call call) {
    Key scratch =
        call.accessor().openScratch(call.local(SCRATCH), call.core().store().shardOf(call.arg(1)));
    return call.local(SetMemberCommands.CURSOR).open(scratch);
  }

  private static void discard(Key scratch) {
    if (scratch.exists()) {
      scratch.delete();
    }
  }
}

package dev.mayfly.server.members;

import dev.mayfly.engine.member.MemberCursor;
import dev.mayfly.engine.member.Sampler;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.Event;
import dev.mayfly.server.resp.Reply;
import java.util.concurrent.ThreadLocalRandom;

/** Steps that a hash command and its counterpart for sets share. */
public final class Members {
  private Members() {}

  /** Removes the members that the arguments after the key name, and replies with their count. */
  public static void remove(Call call, MemberCursor members, Event event) {
    int removed = 0;
    for (int index = 2; index < call.argc(); index++) {
      removed += members.remove(call.arg(index)) ? 1 : 0;
    }
    if (removed > 0) {
      reportRemoval(call, members, event);
    }
    call.reply().integer(removed);
  }

  /** Reports that members have gone, and also the key if they were its last. */
  public static void reportRemoval(Call call, MemberCursor members, Event event) {
    call.changed(members.key(), event);
    if (!members.key().exists()) {
      call.changed(members.key(), Event.DEL);
    }
  }

  /** Writes every name, as the elements of an aggregate that has been started. */
  public static void writeNames(MemberCursor members, Reply reply) {
    for (members.rewind(); members.next(); ) {
      reply.bulk(members.name());
    }
  }

  /** Replies with the name of a random member, and says whether there was one. */
  public static boolean replyWithRandomName(Call call, MemberCursor members) {
    if (members.size() == 0) {
      call.reply().nil();
      return false;
    }
    members.seekRandom(ThreadLocalRandom.current());
    call.reply().bulk(members.name());
    return true;
  }

  /** The count of HRANDFIELD and SRANDMEMBER, which allows repeats if it is negative. */
  public static long sampleCount(Call call) {
    return call.longArg(2, -Long.MAX_VALUE, Long.MAX_VALUE);
  }

  /** Returns how many members the sample will have. */
  public static long startSample(Sampler sampler, long count) {
    return count < 0 ? sampler.startRepeating(-count) : sampler.startDistinct(count);
  }
}

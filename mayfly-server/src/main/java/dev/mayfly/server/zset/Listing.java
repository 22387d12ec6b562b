package dev.mayfly.server.zset;

import dev.mayfly.engine.bytes.Bytes;
import dev.mayfly.engine.zset.SortedSet;
import dev.mayfly.server.resp.Reply;

/** The ways in which a reply lists entries. */
enum Listing {
  MEMBERS,
  /** Member, score, member, score. */
  FLAT,
  /** An array of two for each entry. */
  PAIRS;

  static Listing of(Reply reply, boolean withScores) {
    return !withScores ? MEMBERS : reply.isResp3() ? PAIRS : FLAT;
  }

  /** The length of the array that holds so many entries. */
  long elements(long entries) {
    return this == FLAT ? 2 * entries : entries;
  }

  void start(Reply reply, long entries) {
    reply.array(elements(entries));
  }

  /** Writes the entry at the set's cursor. */
  void entry(Reply reply, SortedSet set) {
    entry(reply, set.member(), this == MEMBERS ? 0 : set.score());
  }

  void entry(Reply reply, Bytes member, double score) {
    if (this == PAIRS) {
      reply.array(2);
    }
    reply.bulk(member);
    if (this != MEMBERS) {
      reply.decimal(score);
    }
  }

  /** Writes an array of the {@code count} entries from rank {@code from} up. */
  void range(Reply reply, SortedSet set, int from, int count, boolean reversed) {
    start(reply, count);
    for (int i = 0; i < count; i++) {
      if (i == 0) {
        set.seek(reversed ? from + count - 1 : from);
      } else {
        set.step(reversed ? -1 : 1);
      }
      entry(reply, set);
    }
  }
}

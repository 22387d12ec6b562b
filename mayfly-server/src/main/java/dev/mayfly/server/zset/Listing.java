package dev.mayfly.server.zset;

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

  void start(Reply reply, long entries) {
    reply.array(this == FLAT ? 2 * entries : entries);
  }

  /** Writes the entry at the set's cursor. */
  void entry(Reply reply, SortedSet set) {
    if (this == PAIRS) {
      reply.array(2);
    }
    reply.bulk(set.member());
    if (this != MEMBERS) {
      reply.decimal(set.score());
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

package dev.mayfly.server.zset;

import dev.mayfly.engine.Prefetcher;
import dev.mayfly.server.resp.Args;
import dev.mayfly.server.resp.Doubles;

/** Tells the prefetcher which places of a set a request, not yet checked, will go to. */
final class Lookaheads {
  private Lookaheads() {}

  /** The request ends in pairs of a score and a member. */
  static void scoredMembers(Args args, Prefetcher prefetcher) {
    for (int at = args.count() - 1; at > 2; at -= 2) {
      prefetcher.addPlaces(args.get(at), Doubles.parseSaturating(args.get(at - 1)));
    }
  }

  /** Where an increment leads is not known, but it is mostly the member's own leaf. */
  static void incrementedMember(Args args, Prefetcher prefetcher) {
    prefetcher.addPlaces(args.get(args.count() - 1), Double.NaN);
  }

  static void removedMembers(Args args, Prefetcher prefetcher) {
    for (int at = 2; at < args.count(); at++) {
      prefetcher.addPlaces(args.get(at), Double.NaN);
    }
  }

  static void boundsIfByScore(Args args, Prefetcher prefetcher) {
    if (args.count() > 4 && args.get(4).is("BYSCORE")) {
      scoreBounds(args, prefetcher);
    }
  }

  /** The ends of a set are read so often that infinite bounds need no help. */
  static void scoreBounds(Args args, Prefetcher prefetcher) {
    for (int at = 2; at < Math.min(args.count(), 4); at++) {
      double score = Doubles.parseSaturating(args.get(at));
      if (Double.isFinite(score)) {
        prefetcher.addPlaces(null, score);
      }
    }
  }
}

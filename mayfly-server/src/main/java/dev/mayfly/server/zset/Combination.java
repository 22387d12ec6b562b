package dev.mayfly.server.zset;

import dev.mayfly.engine.Intent;
import dev.mayfly.engine.Key;
import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.engine.record.Kind;
import dev.mayfly.engine.zset.SortedSet;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.CommandError;
import dev.mayfly.server.core.Local;
import dev.mayfly.server.resp.Reply;
import dev.mayfly.server.resp.Reply.Shape;
import java.util.Arrays;
import java.util.Comparator;
import java.util.function.ObjDoubleConsumer;

/** The union, intersection or difference that one command asks for. */
final class Combination {
  enum Operation {
    UNION,
    INTER,
    DIFF
  }

  /** What becomes of the result, which decides the options. */
  enum Use {
    LIST,
    STORE,
    COUNT
  }

  private enum Aggregate {
    SUM,
    MIN,
    MAX;

    double of(double total, double score) {
      return switch (this) {
        case SUM -> orZero(total + score);
        case MIN -> score < total ? score : total;
        case MAX -> score > total ? score : total;
      };
    }
  }

  private static final class Source {
    final Key key;
    final int size;
    double weight = 1;

    Source(Key key, int size) {
      this.key = key;
      this.size = size;
    }
  }

  /** About what a plain set's member gains by becoming an entry. */
  private static final int ENTRY_BYTES = 24;

  /** A union of more sets looks each member up in its result, rather than in every other set. */
  private static final int MAX_PROBED_UNION = 4;

  private static final Comparator<Source> SMALLEST_FIRST = Comparator.comparingInt(s -> s.size);
  private static final Local<Operand> WALKED = new Local<>(d -> new Operand(d.accessor()));
  private static final Local<Operand> PROBED = new Local<>(d -> new Operand(d.accessor()));

  private final Operation operation;
  private final Operand walked;
  private final Operand probed;
  private final Source[] sources;
  private Aggregate aggregate = Aggregate.SUM;
  private boolean withScores;
  private long limit;

  /** The index of the source that {@link #probed} is open on. */
  private int probedSource = -1;

  Combination(Call call, Operation operation, Use use) {
    this.operation = operation;
    this.walked = call.local(WALKED);
    this.probed = call.local(PROBED);
    int first = use == Use.STORE ? 3 : 2;
    long keys = call.longArg(first - 1);
    if (keys < 1) {
      throw CommandError.of(
          "at least 1 input key is needed for '" + call.command().name() + "' command");
    } else if (keys > call.argc() - first) {
      throw CommandError.syntax();
    }
    sources = new Source[(int) keys];
    for (int i = 0; i < sources.length; i++) {
      Key key = call.open(i + 1, call.database(), call.arg(first + i), Intent.READ);
      sources[i] = new Source(key, probed.open(key).size());
    }
    parseOptions(call, first + sources.length, use);
    if (operation != Operation.DIFF) {
      Arrays.sort(sources, SMALLEST_FIRST);
    }
  }

  /** The most memory that the result is likely to take. */
  long maxBytes() {
    long bytes = 0;
    for (int i = 0; i < (operation == Operation.UNION ? sources.length : 1); i++) {
      Key key = sources[i].key;
      if (key.exists()) {
        bytes +=
            key.footprint() + (key.kind() == Kind.SET ? (long) sources[i].size * ENTRY_BYTES : 0);
      }
    }
    return bytes;
  }

  /** Writes the result as a reply. */
  void list(Call call) {
    Reply reply = call.reply();
    Listing listing = Listing.of(reply, withScores);
    if (operation == Operation.DIFF && walked.open(sources[0].key).isSorted() && !subtracts()) {
      long mark = reply.open();
      int count = filter(0, (member, score) -> listing.entry(reply, member, score));
      reply.close(mark, Shape.ARRAY, listing.elements(count));
      return;
    }
    try (Result result = Result.beside(call, 2)) {
      fill(result);
      result.list(reply, listing);
    }
  }

  void fill(Result result) {
    if (subtracts()) {
      subtract(result.set());
    } else if (operation != Operation.UNION) {
      filter(0, result::add);
    } else if (sources.length <= MAX_PROBED_UNION) {
      for (int source = 0; source < sources.length; source++) {
        filter(source, result::add);
      }
    } else {
      result.set().expectCount(sources[sources.length - 1].size);
      for (Source source : sources) {
        merge(source, result.set());
      }
    }
  }

  /** Counts the members of a source that the others let pass, and hands them on. */
  int filter(int source, ObjDoubleConsumer<Slice> passed) {
    int count = 0;
    walked.open(sources[source].key).rewind();
    while ((limit == 0 || count < limit) && walked.next()) {
      Slice member = walked.member();
      double score = combinedScore(source, member);
      if (!Double.isNaN(score)) {
        count++;
        passed.accept(member, score);
      }
    }
    return count;
  }

  /** NaN for a member that is not in the result, or that an earlier source has put there. */
  private double combinedScore(int source, Slice member) {
    double score = orZero(walked.score() * sources[source].weight);
    for (int other = 0; other < sources.length; other++) {
      if (other == source) {
        continue;
      }
      if (!probe(other).find(member)) {
        if (operation == Operation.INTER) {
          return Double.NaN;
        }
      } else if (other < source || operation == Operation.DIFF) {
        return Double.NaN;
      } else {
        double weighted = probed.score() * sources[other].weight;
        // Valkey lets the NaN of zero times infinity into an intersection, but not into a union.
        score = aggregate.of(score, operation == Operation.UNION ? orZero(weighted) : weighted);
      }
    }
    return score;
  }

  private void subtract(SortedSet result) {
    result.expectCount((int) Math.max(0, 2L * sources[0].size - totalSize()));
    merge(sources[0], result);
    for (int i = 1; i < sources.length; i++) {
      for (walked.open(sources[i].key).rewind(); result.size() > 0 && walked.next(); ) {
        result.remove(walked.member());
      }
    }
  }

  private Operand probe(int source) {
    if (source != probedSource) {
      probedSource = source;
      probed.open(sources[source].key);
    }
    return probed;
  }

  private long totalSize() {
    long members = 0;
    for (Source source : sources) {
      members += source.size;
    }
    return members;
  }

  /** Whether removing beats probing, which costs the first size times the count of sources. */
  private boolean subtracts() {
    return operation == Operation.DIFF && 4 * totalSize() < (long) sources[0].size * sources.length;
  }

  private void merge(Source source, SortedSet result) {
    for (walked.open(source.key).rewind(); walked.next(); ) {
      Slice member = walked.member();
      double score = orZero(walked.score() * source.weight);
      if (result.find(member)) {
        result.rescoreFound(member, aggregate.of(result.score(), score));
      } else {
        result.insert(member, score);
      }
    }
  }

  private void parseOptions(Call call, int from, Use use) {
    boolean weighs = operation != Operation.DIFF && use != Use.COUNT;
    for (int at = from; at < call.argc(); at++) {
      Slice word = call.arg(at);
      int left = call.argc() - at - 1;
      if (weighs && left >= sources.length && word.is("WEIGHTS")) {
        for (Source source : sources) {
          source.weight = call.doubleArg(++at, "weight value is not a float");
        }
      } else if (weighs && left >= 1 && word.is("AGGREGATE")) {
        aggregate = parseAggregate(call.arg(++at));
      } else if (use == Use.LIST && word.is("WITHSCORES")) {
        withScores = true;
      } else if (use == Use.COUNT && left >= 1 && word.is("LIMIT")) {
        limit = call.longArg(++at, 0, Long.MAX_VALUE, "LIMIT can't be negative");
      } else {
        throw CommandError.syntax();
      }
    }
  }

  private static Aggregate parseAggregate(Slice word) {
    for (Aggregate aggregate : Aggregate.values()) {
      if (word.is(aggregate.name())) {
        return aggregate;
      }
    }
    throw CommandError.syntax();
  }

  /** Zero times infinity, and the sum of both infinities, count as 0. */
  private static double orZero(double score) {
    return Double.isNaN(score) ? 0 : score;
  }
}

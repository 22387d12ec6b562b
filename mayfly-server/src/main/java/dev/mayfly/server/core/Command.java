package dev.mayfly.server.core;

import dev.mayfly.engine.Prefetcher;
import dev.mayfly.engine.Store;
import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.server.resp.Args;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * A command, declared once. Locking, prefetching, the memory gate, COMMAND, HELP and the reference
 * all derive from this. It changes only while the server is being put together.
 */
public final class Command {
  /** Plain single-threaded code: the keys are locked. It checks all before it changes anything. */
  public interface Handler {
    void run(Call call);
  }

  /** Tells the prefetcher what a request will need of its last key. Nothing is checked yet. */
  public interface Lookahead {
    void note(Args args, Prefetcher prefetcher);
  }

  /** Says that a command needs no room. */
  public static final long NO_DEMAND = -1;

  /** About what a word of a request takes in the store, beyond its bytes. */
  private static final int BYTES_PER_WORD = 16;

  final int id;
  final String upperCaseWord;
  final long packedWord;
  final List<Command> subcommands = new ArrayList<>();
  final Handler handler;

  private final String name;
  private final int arity;
  private final Group group;
  private final String syntax;
  private final String summary;
  private final Set<Category> extraCategories = EnumSet.noneOf(Category.class);
  private boolean inGroupCategory = true;
  private long flags;
  private KeySpec[] keySpecs = {};
  private KeySpec[] lockedSpecs = {};

  /** Its only key is its first argument, as with most commands. */
  private boolean hasOneKey;

  private int firstMember;
  private int memberStep;
  private @Nullable Lookahead lookahead;
  private @Nullable String memberKeyword;
  private @Nullable ToLongFunction<Call> moreShards;
  private @Nullable ToLongFunction<Call> demand;
  private @Nullable Predicate<Args> onlyReads;

  Command(
      int id, String name, int arity, Group group, String syntax, String summary, Handler handler) {
    this.id = id;
    this.name = name;
    this.upperCaseWord = name.substring(name.indexOf('|') + 1).toUpperCase(Locale.ROOT);
    this.packedWord = Slice.of(upperCaseWord).packUpperCase();
    this.arity = arity;
    this.group = group;
    this.syntax = syntax;
    this.summary = summary;
    this.handler = handler;
  }

  public Command flags(Flag... added) {
    for (Flag flag : added) {
      flags |= flag.bit;
    }
    return this;
  }

  /** The first argument is a key. */
  public Command key(String keyFlags) {
    return keys(KeySpec.at(1, keyFlags));
  }

  public Command keys(KeySpec... specs) {
    keySpecs = specs.clone();
    lockedSpecs =
        Arrays.stream(specs).filter(spec -> !spec.namesChannels()).toArray(KeySpec[]::new);
    hasOneKey =
        lockedSpecs.length == 1 && lockedSpecs[0].equals(KeySpec.at(1, lockedSpecs[0].flags()));
    return this;
  }

  /** From {@code first} on, every {@code step}th argument names a member of the last key. */
  public Command members(int first, int step) {
    this.firstMember = first;
    this.memberStep = step;
    return this;
  }

  /** For a command that needs more of a value than {@link #members} can say. */
  public Command looksAhead(Lookahead needs) {
    this.lookahead = needs;
    return this;
  }

  /** Like {@link #members}, for those that follow a keyword and their count. */
  public Command membersAfter(String keyword, int step) {
    this.memberKeyword = keyword;
    return members(4, step);
  }

  /** Categories beyond those that its group and flags imply. */
  public Command categories(Category... added) {
    extraCategories.addAll(List.of(added));
    return this;
  }

  /** Categories in place of that of its group. */
  public Command categoriesInstead(Category... added) {
    inGroupCategory = false;
    return categories(added);
  }

  /** Gives the shards that a call needs beyond those of its keys. */
  public Command alsoLocks(ToLongFunction<Call> shards) {
    this.moreShards = shards;
    return this;
  }

  /**
   * Gives the bytes to make room for before a call, or {@link #NO_DEMAND}. Without DENYOOM the call
   * runs even if there is none, and learns that from {@link Call#isOutOfMemory}.
   */
  public Command demands(ToLongFunction<Call> bytes) {
    this.demand = bytes;
    return this;
  }

  /** Tells, under the locks of all shards, the requests that are sure to change nothing. */
  public Command onlyReadsIf(Predicate<Args> test) {
    this.onlyReads = test;
    return this;
  }

  /** Whether {@link #onlyReads} can hold for any request. */
  public boolean sometimesOnlyReads() {
    return onlyReads != null;
  }

  /** Whether a request changes nothing, whatever the flags say. Every shard must be locked. */
  public boolean onlyReads(Args args) {
    return onlyReads != null && onlyReads.test(args);
  }

  /** In lower case; a subcommand's is like {@code client|list}. */
  public String name() {
    return name;
  }

  /** The count of words, the name included; if negative, the least count. */
  public int arity() {
    return arity;
  }

  public Group group() {
    return group;
  }

  /** The arguments, as the reference shows them. */
  public String syntax() {
    return syntax;
  }

  public String summary() {
    return summary;
  }

  public List<KeySpec> keySpecs() {
    return List.of(keySpecs);
  }

  public List<Command> subcommands() {
    return List.copyOf(subcommands);
  }

  public boolean has(Flag flag) {
    return (flags & flag.bit) != 0;
  }

  /** Whether a call takes about as long as a GET. */
  boolean isQuick() {
    return (flags & (Flag.FAST.bit | Flag.BRIEF.bit)) != 0;
  }

  public Set<Category> aclCategories() {
    Set<Category> all = EnumSet.of(has(Flag.FAST) ? Category.FAST : Category.SLOW);
    all.addAll(extraCategories);
    if (group.category != null && inGroupCategory && subcommands.isEmpty()) {
      all.add(group.category);
    }
    addIf(has(Flag.WRITE), Category.WRITE, all);
    addIf(has(Flag.READONLY) && group != Group.SCRIPTING, Category.READ, all);
    addIf(has(Flag.ADMIN), Category.ADMIN, all);
    addIf(has(Flag.ADMIN), Category.DANGEROUS, all);
    addIf(has(Flag.PUBSUB), Category.PUBSUB, all);
    addIf(has(Flag.BLOCKING), Category.BLOCKING, all);
    return all;
  }

  public boolean accepts(int words) {
    return arity >= 0 ? words == arity : words >= -arity;
  }

  /** The keys that these arguments name. */
  public List<Slice> keysOf(Args args) {
    List<Slice> keys = new ArrayList<>();
    for (KeySpec spec : lockedSpecs) {
      int first = spec.first(args);
      for (int at = first, end = spec.end(args, first); at < end; at += spec.step()) {
        keys.add(args.get(at));
      }
    }
    return keys;
  }

  /**
   * SET and BITFIELD declare the most that they can do to a key. Their options say what they will
   * do.
   */
  public String keyFlags(KeySpec spec, Args args) {
    return switch (name) {
      case "set" -> hasWord(args, 3, "GET") ? spec.flags() : "OW update";
      case "bitfield" ->
          hasWord(args, 2, "SET") || hasWord(args, 2, "INCRBY") ? spec.flags() : "RO access";
      default -> spec.flags();
    };
  }

  /** Notes the keys and members of a request that is about to run. */
  public void prefetch(Args args, int database, Prefetcher prefetcher) {
    if (hasOneKey && args.count() > 1) {
      prefetcher.add(database, args.get(1));
    } else {
      prefetchKeys(args, database, prefetcher);
    }
    if (memberStep > 0) {
      int at = firstMember;
      while (memberKeyword != null && at < args.count() && !args.get(at - 2).is(memberKeyword)) {
        at++;
      }
      for (; at < args.count(); at += memberStep) {
        prefetcher.addMember(args.get(at));
      }
    } else if (lookahead != null) {
      lookahead.note(args, prefetcher);
    }
  }

  private void prefetchKeys(Args args, int database, Prefetcher prefetcher) {
    for (KeySpec spec : lockedSpecs) {
      int first = spec.first(args);
      for (int at = first, end = spec.end(args, first); at < end; at += spec.step()) {
        prefetcher.add(database, args.get(at));
      }
    }
  }

  /** The shards that a request needs, as far as its arguments tell. */
  long shardsOf(Args args, Store store) {
    if (has(Flag.ALL_SHARDS)) {
      return store.allShards();
    }
    return hasOneKey ? store.shardBit(args.get(1)) : shardsOfKeys(args, store);
  }

  private long shardsOfKeys(Args args, Store store) {
    long shards = 0;
    for (KeySpec spec : lockedSpecs) {
      int first = spec.first(args);
      for (int at = first, end = spec.end(args, first); at < end; at += spec.step()) {
        shards |= store.shardBit(args.get(at));
      }
    }
    return shards;
  }

  long shardsOf(Call call, Store store) {
    return shardsOf(call.args(), store) | (moreShards == null ? 0 : moreShards.applyAsLong(call));
  }

  boolean locksMore() {
    return moreShards != null;
  }

  /** The room that a request needs, as far as its arguments tell. */
  long demandOf(Args args) {
    return has(Flag.DENYOOM)
        ? args.bytes() + args.bytes() / 64 + (long) args.count() * BYTES_PER_WORD
        : NO_DEMAND;
  }

  long demandOf(Call call) {
    return demand == null ? demandOf(call.args()) : demand.applyAsLong(call);
  }

  @Override
  public String toString() {
    return name;
  }

  private static boolean hasWord(Args args, int from, String word) {
    for (int at = from; at < args.count(); at++) {
      if (args.get(at).is(word)) {
        return true;
      }
    }
    return false;
  }

  private static void addIf(boolean applies, Category category, Set<Category> categories) {
    if (applies) {
      categories.add(category);
    }
  }
}

package dev.mayfly.server.keys;

import dev.mayfly.engine.Intent;
import dev.mayfly.engine.Key;
import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.engine.list.End;
import dev.mayfly.engine.list.ListValue;
import dev.mayfly.engine.record.Kind;
import dev.mayfly.engine.set.SetCursor;
import dev.mayfly.engine.zset.SortedSet;
import dev.mayfly.server.core.Authority;
import dev.mayfly.server.core.Call;
import dev.mayfly.server.core.Category;
import dev.mayfly.server.core.CommandError;
import dev.mayfly.server.core.CommandTable.Declarer;
import dev.mayfly.server.core.Core;
import dev.mayfly.server.core.Event;
import dev.mayfly.server.core.Flag;
import dev.mayfly.server.core.Group;
import dev.mayfly.server.core.KeySpec;
import dev.mayfly.server.core.Local;
import dev.mayfly.server.core.WorkingMemory;
import dev.mayfly.server.resp.Doubles;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/** One call of SORT. Its patterns can name any key, so it locks every shard. */
public final class Sort {
  /** The weight is a number, or with ALPHA a text. A missing text comes first. */
  private record Item(Slice element, double number, @Nullable Slice text)
      implements Comparable<Item> {
    @Override
    public int compareTo(Item other) {
      int order =
          text == null || other.text == null
              ? Boolean.compare(text != null, other.text != null)
              : text.compareTo(other.text);
      order = order != 0 ? order : Double.compare(number, other.number);
      return order != 0 ? order : element.compareTo(other.element);
    }
  }

  private static final Event SORTSTORE = new Event('l', "sortstore");
  private static final int BYTES_PER_STORED_ELEMENT = 8;
  private static final long HEAP_BYTES_PER_ITEM = 40;
  private static final long HEAP_BYTES_PER_RESULT = 8;

  /** Below this share of the elements, keeping the best so far in a heap beats sorting all. */
  private static final int SELECTS_BELOW_ONE_IN = 8;

  private static final Local<SetCursor> SETS =
      new Local<>(dispatcher -> new SetCursor(dispatcher.accessor()));

  private final Call call;
  private final WorkingMemory memory = new WorkingMemory();
  private final List<SortPattern> getPatterns = new ArrayList<>();
  private @Nullable SortPattern byPattern;
  private boolean sorts = true;
  private boolean descending;
  private boolean alphabetical;
  private long offset;
  private long limit = -1;
  private int storeIndex;
  private boolean mayReadAnyKey;

  private Sort(Call call) {
    this.call = call;
  }

  public static void install(Core core) {
    String syntax = "key [BY pattern] [LIMIT offset count] [GET pattern ...] [ASC | DESC] [ALPHA]";
    Category[] categories = {Category.SET, Category.SORTEDSET, Category.LIST, Category.DANGEROUS};
    Declarer commands = core.commands().group(Group.GENERIC);
    KeySpec patterns = KeySpec.unknown("", "RO access");
    commands
        .add(
            "sort",
            -2,
            syntax + " [STORE destination]",
            "Sorts a list, set or sorted set.",
            call -> new Sort(call).run(true))
        .flags(Flag.WRITE, Flag.DENYOOM, Flag.ALL_SHARDS)
        .categoriesInstead(categories)
        .keys(KeySpec.at(1, "RO access"), patterns, KeySpec.unknown("STORE", "OW update"));
    commands
        .add("sort_ro", -2, syntax, "SORT without STORE.", call -> new Sort(call).run(false))
        .flags(Flag.READONLY, Flag.ALL_SHARDS)
        .categoriesInstead(categories)
        .keys(KeySpec.at(1, "RO access"), patterns);
  }

  private void run(boolean mayStore) {
    readOptions(mayStore);
    Key source = call.open(1, Intent.READ);
    if (!sorts
        && source.exists()
        && source.kind() == Kind.SET
        && (storeIndex != 0 || call.parent() != null)) {
      // A set has no order of its own that a replica would share.
      sorts = true;
      alphabetical = true;
      byPattern = null;
    }
    List<Slice> elements = elementsOf(source);
    int from = Math.clamp(offset, 0, elements.size());
    int count = limit < 0 ? elements.size() - from : Math.clamp(limit, 0, elements.size() - from);
    if (sorts) {
      sortFirst(from + count, elements);
    } else if (descending) {
      Collections.reverse(elements);
    }
    List<@Nullable Slice> results = project(elements.subList(from, from + count));
    if (storeIndex == 0) {
      reply(results);
    } else {
      store(results);
    }
  }

  private void readOptions(boolean mayStore) {
    for (int index = 2; index < call.argc(); index++) {
      Slice word = call.arg(index);
      int following = call.argc() - index - 1;
      if (word.is("ASC") || word.is("DESC")) {
        descending = word.is("DESC");
      } else if (word.is("ALPHA")) {
        alphabetical = true;
      } else if (word.is("LIMIT") && following >= 2) {
        offset = call.longArg(++index);
        limit = call.longArg(++index);
      } else if (word.is("STORE") && following >= 1 && mayStore) {
        storeIndex = ++index;
      } else if (word.is("BY") && following >= 1) {
        byPattern = new SortPattern(call.arg(++index));
        if (byPattern.namesKeys()) {
          requireAllKeys("BY");
        } else {
          sorts = false;
        }
      } else if (word.is("GET") && following >= 1) {
        requireAllKeys("GET");
        getPatterns.add(new SortPattern(call.arg(++index)));
      } else {
        throw CommandError.syntax();
      }
    }
  }

  private void requireAllKeys(String option) {
    if (!mayReadAnyKey && !call.core().service(Authority.class).mayReadAnyKey(call)) {
      throw CommandError.of(option + " option of SORT denied due to insufficient ACL permissions.");
    }
    mayReadAnyKey = true;
  }

  private List<Slice> elementsOf(Key source) {
    List<Slice> elements = new ArrayList<>();
    if (!source.exists()) {
      return elements;
    }
    switch (source.kind()) {
      case LIST -> new ListValue(source).forEach(element -> elements.add(memory.copy(element)));
      case ZSET ->
          new SortedSet()
              .open(source)
              .forEach((member, score) -> elements.add(memory.copy(member)));
      case SET -> {
        SetCursor members = call.local(SETS).open(source);
        for (members.rewind(); members.next(); ) {
          elements.add(memory.copy(members.name()));
        }
      }
      default -> throw CommandError.wrongType();
    }
    return elements;
  }

  /** Puts the elements that come first in the first {@code count} places. */
  private void sortFirst(int count, List<Slice> elements) {
    memory.take(elements.size() * HEAP_BYTES_PER_ITEM);
    List<Item> items = new ArrayList<>(elements.size());
    for (Slice element : elements) {
      Slice weight = byPattern == null ? null : byPattern.lookUp(call, element, memory);
      items.add(
          alphabetical
              ? new Item(element, 0, weight)
              : new Item(element, number(byPattern == null ? element : weight), null));
    }
    Comparator<Item> order = descending ? Comparator.reverseOrder() : Comparator.naturalOrder();
    if (count > 0 && count < items.size() / SELECTS_BELOW_ONE_IN) {
      items = select(count, items, order);
    }
    items.sort(order);
    for (int i = 0; i < count; i++) {
      elements.set(i, items.get(i).element);
    }
  }

  private static List<Item> select(int count, List<Item> items, Comparator<Item> order) {
    PriorityQueue<Item> best = new PriorityQueue<>(count, order.reversed());
    for (Item item : items) {
      if (best.size() < count) {
        best.add(item);
      } else if (order.compare(item, best.element()) < 0) {
        best.remove();
        best.add(item);
      }
    }
    return new ArrayList<>(best);
  }

  private static double number(@Nullable Slice weight) {
    double number = weight == null || weight.length() == 0 ? 0 : Doubles.parse(weight);
    if (Double.isNaN(number)) {
      throw CommandError.of("One or more scores can't be converted into double");
    }
    return number + 0.0; // minus zero sorts as zero
  }

  private List<@Nullable Slice> project(List<Slice> elements) {
    memory.take(elements.size() * HEAP_BYTES_PER_RESULT * getPatterns.size());
    List<@Nullable Slice> results = new ArrayList<>();
    for (Slice element : elements) {
      if (getPatterns.isEmpty()) {
        results.add(element);
      }
      for (SortPattern pattern : getPatterns) {
        results.add(pattern.lookUp(call, element, memory));
      }
    }
    return results;
  }

  private void reply(List<@Nullable Slice> results) {
    call.reply().array(results.size());
    for (Slice result : results) {
      if (result == null) {
        call.reply().nil();
      } else {
        call.reply().bulk(result);
      }
    }
  }

  private void store(List<@Nullable Slice> results) {
    call.reserve(
        results.stream()
            .mapToLong(result -> BYTES_PER_STORED_ELEMENT + (result == null ? 0 : result.length()))
            .sum());
    Key target = call.open(storeIndex, Intent.WRITE);
    if (!results.isEmpty()) {
      boolean existed = target.exists();
      if (existed) {
        target.delete();
      }
      ListValue list = new ListValue(target);
      results.forEach(result -> list.push(End.RIGHT, result == null ? Slice.of("") : result));
      if (existed) {
        target.takeCreated(); // to Valkey, a key that is overwritten is not new
      }
      call.changed(target, SORTSTORE);
    } else if (target.exists()) {
      call.delete(target);
    }
    call.reply().integer(results.size());
  }
}

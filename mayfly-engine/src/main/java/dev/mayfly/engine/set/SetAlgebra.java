package dev.mayfly.engine.set;

import dev.mayfly.engine.Accessor;
import dev.mayfly.engine.Key;
import java.util.Arrays;

/**
 * Combines sets, in time that grows no faster than the sum of their sizes. It is reusable: {@link
 * #start}, {@link #include} each set, then walk, count or build the result.
 */
public final class SetAlgebra {
  public enum Operation {
    UNION,
    INTERSECTION,
    /** The members of the first operand that no other has. */
    DIFFERENCE
  }

  private static final int KEPT_OPERANDS = 8;

  /** Up to this many integers are sorted on the heap, and stored in one go. */
  private static final int MAX_SORTED_NUMBERS = 8192;

  /** What a packed member takes at most, beyond its bytes, once it has moved to a table. */
  private static final int TABLE_BYTES_PER_MEMBER = 40;

  private final SetCursor walker;
  private final SetCursor prober;
  private Operation operation = Operation.UNION;
  private Key[] operands = new Key[KEPT_OPERANDS];
  private long[] numbers = {};
  private int count;
  private long firstSize;
  private long totalSize;
  private int largestTable;
  private boolean allHoldIntegers;

  /** The operand that {@link #prober} has open, or -1. */
  private int probed;

  public SetAlgebra(Accessor accessor) {
    this.walker = new SetCursor(accessor);
    this.prober = new SetCursor(accessor);
  }

  public SetAlgebra start(Operation operation) {
    this.operation = operation;
    operands = operands.length > KEPT_OPERANDS ? new Key[KEPT_OPERANDS] : operands;
    count = 0;
    totalSize = 0;
    largestTable = 0;
    allHoldIntegers = true;
    probed = -1;
    return this;
  }

  /** Adds an operand: a key that is missing or a set, and does not change meanwhile. */
  public void include(Key key) {
    if (count == operands.length) {
      operands = Arrays.copyOf(operands, 2 * count);
    }
    int size = walker.open(key).size();
    operands[count] = key;
    // The first operand is the one to walk, and an intersection is free to choose it.
    if (count == 0 || (operation == Operation.INTERSECTION && size < firstSize)) {
      operands[count] = operands[0];
      operands[0] = key;
      firstSize = size;
    }
    totalSize += size;
    largestTable = size > largestTable && key.isLarge() ? size : largestTable;
    allHoldIntegers &= size == 0 || walker.holdsIntegers();
    count++;
  }

  /** Whether the result is best had by walking the first operand, and so need not be built. */
  public boolean canWalk() {
    return switch (operation) {
      case UNION -> count == 1;
      case INTERSECTION -> true;
      case DIFFERENCE -> firstSize * (count - 1) <= 4 * totalSize;
    };
  }

  /** Returns the cursor that {@link #next} moves. */
  public SetCursor startWalk() {
    probed = -1;
    walker.open(operands[0]).rewind();
    return walker;
  }

  /** Goes to the next member of the result, if there is one. */
  public boolean next() {
    while (walker.next()) {
      if (allOthersAnswer(operation == Operation.INTERSECTION)) {
        return true;
      }
    }
    return false;
  }

  /** The size of a result that can be walked, up to a limit. */
  public long count(long limit) {
    long size = 0;
    for (startWalk(); size < limit && next(); ) {
      size++;
    }
    return size;
  }

  /** Adds the result to an empty set that is not an operand. */
  public void build(SetCursor result) {
    boolean unites = operation == Operation.UNION;
    if (allHoldIntegers && totalSize <= MAX_SORTED_NUMBERS && (unites || canWalk())) {
      buildFromIntegers(result);
      return;
    }
    if (unites) {
      result.expectAtLeast(largestTable);
    }
    if (canWalk()) {
      for (startWalk(); next(); ) {
        result.add(walker.readName());
      }
      return;
    }
    for (int i = 0; i < count; i++) {
      boolean adds = i == 0 || unites;
      for (walker.open(operands[i]).rewind(); walker.next(); ) {
        if (adds) {
          result.add(walker.readName());
        } else {
          result.remove(walker.readName());
        }
      }
    }
  }

  /** About the most memory that building the result can take. */
  public long mostBytes() {
    long bytes = 0;
    for (int i = 0; i < (operation == Operation.UNION ? count : 1); i++) {
      Key operand = operands[i];
      int packedMembers = operand.exists() && operand.isLarge() ? 0 : walker.open(operand).size();
      bytes +=
          operand.exists()
              ? operand.footprint() + (long) packedMembers * TABLE_BYTES_PER_MEMBER
              : 0;
    }
    return bytes;
  }

  /** A closer estimate, which may take a walk. */
  public long likelyBytes() {
    double share = canWalk() ? (double) count(Long.MAX_VALUE) / Math.max(1, firstSize) : 1;
    return (long) (share * (double) mostBytes());
  }

  private void buildFromIntegers(SetCursor result) {
    numbers = numbers.length < totalSize ? new long[(int) totalSize] : numbers;
    int size = 0;
    if (canWalk()) {
      for (startWalk(); next(); ) {
        numbers[size++] = walker.number();
      }
    } else {
      for (int i = 0; i < count; i++) {
        for (walker.open(operands[i]).rewind(); walker.next(); ) {
          numbers[size++] = walker.number();
        }
      }
      size = sortDistinct(size);
    }
    result.addAll(numbers, size);
  }

  private int sortDistinct(int size) {
    Arrays.sort(numbers, 0, size);
    int distinct = 0;
    for (int i = 0; i < size; i++) {
      if (distinct == 0 || numbers[i] != numbers[distinct - 1]) {
        numbers[distinct++] = numbers[i];
      }
    }
    return distinct;
  }

  /** Whether every operand but the first has the current member, or else lacks it. */
  private boolean allOthersAnswer(boolean hasIt) {
    for (int i = 1; i < count; i++) {
      if (probed != i) {
        prober.open(operands[i]);
        probed = i;
      }
      if (prober.contains(walker) != hasIt) {
        return false;
      }
    }
    return true;
  }
}

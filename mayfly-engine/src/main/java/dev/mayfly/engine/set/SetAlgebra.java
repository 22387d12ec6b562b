package dev.mayfly.engine.set;

import dev.mayfly.engine.Accessor;
import dev.mayfly.engine.Key;
import dev.mayfly.engine.bytes.Slice;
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

  /** Up to this many integers are combined on the heap, and stored in one go. */
  private static final int MAX_SORTED_NUMBERS = 8192;

  /** What a packed member takes at most, beyond its bytes, once it has moved to a table. */
  private static final int TABLE_BYTES_PER_MEMBER = 40;

  private final SetCursor walker;
  private final SetCursor prober;
  private final Candidates batch = new Candidates();
  private final Slice numberText = new Slice();
  private Operation operation = Operation.UNION;
  private Key[] operands = new Key[KEPT_OPERANDS];
  private long[] numbers = {};
  private int count;
  private long firstSize;
  private long totalSize;
  private int largestTable;
  private boolean allHoldIntegers;

  /** The operand that a walk is in, and how many members or numbers it has passed. */
  private int source;

  private long walked;
  private int resultNumbers;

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
    return this;
  }

  /** Adds an operand: a key that is missing or a set, and does not change meanwhile. */
  public void include(Key key) {
    if (count == operands.length) {
      operands = Arrays.copyOf(operands, 2 * count);
    }
    int size = walker.open(key).size();
    operands[count] = key;
    // An intersection walks only the first operand, and a union looks none of its members up.
    if (count == 0
        || (operation == Operation.INTERSECTION && size < firstSize)
        || (operation == Operation.UNION && size > firstSize && key.isLarge())) {
      operands[count] = operands[0];
      operands[0] = key;
      firstSize = size;
    }
    totalSize += size;
    largestTable = size > largestTable && key.isLarge() ? size : largestTable;
    allHoldIntegers &= size == 0 || walker.holdsIntegers();
    count++;
  }

  /** Whether a walk takes few lookups for each member, so that the result need not be built. */
  public boolean canWalk() {
    return switch (operation) {
      case UNION -> isNumeric() || (totalSize - firstSize) * (count - 1) <= 4 * totalSize;
      case INTERSECTION -> true;
      case DIFFERENCE -> firstSize * (count - 1) <= 4 * totalSize;
    };
  }

  public void startWalk() {
    source = 0;
    walked = 0;
    if (isNumeric()) {
      resultNumbers = combineNumbers();
    } else {
      walker.open(operands[0]).rewind();
    }
  }

  /** Goes on to a few more members of the result, and says how many: 0 after the last. */
  public int nextBatch() {
    return nextBatch(Candidates.CAPACITY);
  }

  /** A member of the current batch. */
  public Slice member(int index) {
    return batch.get(index);
  }

  /** The size of a result that can be walked, up to a limit. */
  public long count(long limit) {
    startWalk();
    if (isNumeric()) {
      return Math.min(limit, resultNumbers);
    }
    long size = 0;
    for (int more = 1; more > 0; size += more) {
      more = nextBatch(Math.min(limit - size, Candidates.CAPACITY));
    }
    return Math.min(limit, size);
  }

  /** Adds the result to an empty set that is not an operand. */
  public void build(SetCursor result) {
    if (canWalk() && isNumeric()) {
      int size = combineNumbers();
      result.addAll(numbers, size);
      return;
    }
    if (operation == Operation.UNION) {
      result.expectAtLeast(largestTable);
    }
    if (canWalk()) {
      buildByWalking(result);
      return;
    }
    for (int i = 0; i < count; i++) {
      boolean adds = i == 0 || operation == Operation.UNION;
      result.foresee((int) firstSize);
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
    long most = operation == Operation.UNION ? totalSize : firstSize;
    double share = canWalk() ? (double) count(Long.MAX_VALUE) / Math.max(1, most) : 1;
    return (long) (share * (double) mostBytes());
  }

  private void buildByWalking(SetCursor result) {
    long members = 0;
    startWalk();
    for (int size = nextBatch(); size > 0; size = nextBatch()) {
      members += size;
      if (operands[0].exists() && operands[0].isLarge()) {
        // A table is walked in the order of its hashes, which makes the members so far a fair
        // sample.
        result.foresee((int) (firstSize * members / walked));
      }
      for (int i = 0; i < size && !result.key().exists(); i++) {
        result.expect(member(i));
      }
      for (int i = 0; i < size; i++) {
        result.add(member(i));
      }
    }
  }

  /** Looks at no more members than {@code wanted}, until some turn out not to be in the result. */
  private int nextBatch(long wanted) {
    batch.clear();
    if (isNumeric()) {
      while (walked < resultNumbers && !batch.isFull()) {
        batch.add(numberText.load(numbers[(int) walked++]));
      }
      return batch.size();
    }
    int sources = operation == Operation.UNION ? count : 1;
    for (long most = wanted; source < sources && 2L * batch.size() < wanted; most *= 2) {
      if (batch.size() == 0) {
        batch.clear(); // of the bytes of names that have dropped out
      } else if (batch.isFull()) {
        break;
      }
      most = Math.min(most, Candidates.CAPACITY);
      if (!sift(most) && ++source < sources) {
        walker.open(operands[source]).rewind();
      }
    }
    return batch.size();
  }

  /**
   * Fills the batch and keeps what belongs to the result. Says whether the operand may have more.
   */
  private boolean sift(long most) {
    int from = batch.size();
    boolean more = true;
    while (more && batch.size() < most && !batch.isFull()) {
      more = walker.next();
      if (more) {
        batch.add(walker.name());
      }
    }
    walked += batch.size() - from;
    // A union passes over the members that an earlier operand has.
    int end = operation == Operation.UNION ? source : count;
    for (int i = operation == Operation.UNION ? 0 : 1; i < end && batch.size() > from; i++) {
      batch.filter(from, prober.open(operands[i]), operation == Operation.INTERSECTION);
    }
    return more;
  }

  private boolean isNumeric() {
    return allHoldIntegers && (operation != Operation.UNION || totalSize <= MAX_SORTED_NUMBERS);
  }

  /** Puts the result in {@link #numbers}, in rising order, and returns its size. */
  private int combineNumbers() {
    boolean unites = operation == Operation.UNION;
    long most = unites ? totalSize : firstSize;
    numbers = numbers.length < most ? new long[(int) most] : numbers;
    int size = 0;
    for (int i = 0; i < count; i++) {
      if (operands[i].exists()) {
        IntegerForm operand = prober.open(operands[i]).integers();
        size =
            i == 0 || unites
                ? operand.copyTo(numbers, size)
                : operand.filter(numbers, size, operation == Operation.INTERSECTION);
      }
    }
    return unites ? sortDistinct(size) : size;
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
}

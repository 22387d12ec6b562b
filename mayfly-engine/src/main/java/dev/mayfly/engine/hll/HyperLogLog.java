package dev.mayfly.engine.hll;

import static dev.mayfly.engine.hll.Murmur.LONGS;

import dev.mayfly.engine.Key;
import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.engine.memory.Ropes;
import dev.mayfly.engine.record.Kind;
import dev.mayfly.engine.string.Strings;
import java.util.function.IntFunction;

/**
 * Reads and changes sketches. One thread owns an instance, which holds the working copies. A key
 * given to it must be missing or {@linkplain #isSketch a sketch}. If its body turns out corrupt, a
 * {@link CorruptSketchException} is thrown and the key is unchanged.
 *
 * <pre>
 * | "HYLL" | sparse (1) | - (3) | last count, with the top bit set once stale (8) | registers |
 * </pre>
 *
 * The body is {@link Sparse} while that is short, then dense: see {@link Registers}.
 */
public final class HyperLogLog {
  private static final int MAGIC = 'H' | 'Y' << 8 | 'L' << 16 | 'L' << 24;
  private static final int FORM = 4;
  private static final int LAST_COUNT = 8;
  private static final int HEADER_BYTES = 16;
  private static final int DENSE_BYTES = HEADER_BYTES + Registers.DENSE_BYTES;
  private static final long STALE = Long.MIN_VALUE;
  private static final int DENSE = 0;
  private static final int SPARSE = 1;

  private final byte[] image = new byte[HEADER_BYTES + 2 * Registers.COUNT + Long.BYTES];
  private final Slice imageSlice = new Slice();
  private final Sparse sparse = new Sparse();
  private final Registers registers = new Registers();

  public boolean isSketch(Key key) {
    if (key.kind() != Kind.STRING || key.bytes().length() < HEADER_BYTES) {
      return false;
    }
    long start = readLong(key, 0);
    int form = (int) (start >>> Integer.SIZE) & 0xFF;
    return (int) start == MAGIC
        && (form == SPARSE || (form == DENSE && key.bytes().length() == DENSE_BYTES));
  }

  public boolean isSparse(Key key) {
    return !key.exists() || (byte) (readLong(key, 0) >>> (FORM * Byte.SIZE)) == SPARSE;
  }

  /** Adds elements {@code from} up to {@code to}, and says whether the key is new or changed. */
  public boolean add(Key key, IntFunction<Slice> elements, int from, int to, long maxSparseBytes) {
    boolean changed = !key.exists();
    int next = from;
    if (isSparse(key)) {
      loadSparse(key);
      boolean fits = true;
      for (; next < to && fits; next++) {
        long hash = Murmur.hash(elements.apply(next));
        if (Registers.rankOf(hash) > Sparse.MAX_VALUE) {
          break;
        }
        int before = sparse.length();
        changed |= sparse.raise(Registers.indexOf(hash), Registers.rankOf(hash));
        fits = sparse.length() <= Math.max(before, maxSparseBytes - HEADER_BYTES);
      }
      if (next < to || !fits) {
        sparse.mergeInto(registers.clear());
        storeDense(key, registers);
      } else if (changed) {
        storeSparse(key);
      }
    }
    boolean raised = false;
    for (; next < to; next++) {
      raised |= raiseDense(key, Murmur.hash(elements.apply(next)));
    }
    if (raised) {
      writeLastCount(key, lastCount(key) | STALE);
    }
    return changed || raised;
  }

  /** The count that {@link #recount} left in the sketch, or a negative number if it is stale. */
  public long lastCount(Key key) {
    return key.exists() ? readLong(key, LAST_COUNT) : 0;
  }

  /** Estimates how many elements a sketch has seen, and leaves the result in it. */
  public long recount(Key key) {
    mergeInto(registers.clear(), key);
    long count = registers.estimate();
    writeLastCount(key, count);
    return count;
  }

  /** Registers of zeros, valid until this instance next adds or recounts. */
  public Registers startUnion() {
    return registers.clear();
  }

  public void mergeInto(Registers union, Key key) {
    if (isSparse(key)) {
      loadSparse(key);
      sparse.mergeInto(union);
    } else {
      union.mergeDense(key.bytes(), HEADER_BYTES);
    }
  }

  /** Makes the key hold these registers, sparse if that takes at most {@code maxSparseBytes}. */
  public void store(Key key, Registers union, long maxSparseBytes) {
    if (sparse.encode(union, maxSparseBytes - HEADER_BYTES)) {
      storeSparse(key);
    } else {
      storeDense(key, union);
    }
  }

  /** The runs of a sparse sketch, in words. */
  public String describeRuns(Key key) {
    loadSparse(key);
    return sparse.describe();
  }

  private static boolean raiseDense(Key key, long hash) {
    Ropes ropes = key.storage().ropes;
    int rope = key.head();
    int bit = Registers.indexOf(hash) * Registers.BITS;
    int at = HEADER_BYTES + bit / Byte.SIZE;
    int shift = bit % Byte.SIZE;
    boolean straddles = shift + Registers.BITS > Byte.SIZE;
    int pair =
        ropes.getUnsignedByte(rope, at)
            | (straddles ? ropes.getUnsignedByte(rope, at + 1) << Byte.SIZE : 0);
    int rise = Registers.rankOf(hash) - ((pair >>> shift) & ((1 << Registers.BITS) - 1));
    if (rise <= 0) {
      return false;
    }
    pair += rise << shift;
    ropes.putByte(rope, at, pair);
    if (straddles) {
      ropes.putByte(rope, at + 1, pair >>> Byte.SIZE);
    }
    return true;
  }

  private void loadSparse(Key key) {
    if (key.exists()) {
      sparse.load(key.bytes(), HEADER_BYTES);
    } else {
      sparse.clear();
    }
  }

  private void storeSparse(Key key) {
    System.arraycopy(sparse.array(), 0, image, HEADER_BYTES, sparse.length());
    storeImage(key, SPARSE, HEADER_BYTES + sparse.length());
  }

  private void storeDense(Key key, Registers source) {
    source.writeDense(image, HEADER_BYTES);
    storeImage(key, DENSE, DENSE_BYTES);
  }

  private void storeImage(Key key, int form, int length) {
    LONGS.set(image, 0, MAGIC | ((long) form << (FORM * Byte.SIZE)));
    LONGS.set(image, LAST_COUNT, lastCount(key) | STALE);
    Strings.set(key, imageSlice.set(image, 0, length), key.deadlineMillis());
  }

  private static long readLong(Key key, int offset) {
    return key.isLarge()
        ? key.storage().ropes.getLong(key.head(), offset)
        : key.value().getLong(offset);
  }

  private void writeLastCount(Key key, long count) {
    LONGS.set(image, LAST_COUNT, count);
    Strings.write(key, LAST_COUNT, image, LAST_COUNT, Long.BYTES);
  }
}

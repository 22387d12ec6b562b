package dev.mayfly.engine.member;

import dev.mayfly.engine.Key;
import dev.mayfly.engine.bytes.Bytes;
import dev.mayfly.engine.bytes.Slice;
import java.util.random.RandomGenerator;

/**
 * One way to store members, as a reusable view that stands on one of them. A form knows nothing of
 * the time: it shows dead members like any others.
 */
public interface Form {
  /** The value of every member of a set. */
  Slice NO_VALUE = Slice.of("");

  int size();

  /** Stands on the member with this name, or on the place where {@link #put} would add it. */
  boolean find(Slice name);

  /**
   * Adds or replaces the member that {@link #find} has just looked for. If the form cannot hold it,
   * nothing changes and the answer is false.
   */
  boolean put(Slice name, Slice value, long deadlineMillis);

  void remove();

  /** Goes to before the first member. */
  void rewind();

  /** Goes to the next member, if there is one. */
  boolean next();

  /** Stands on a uniformly chosen member, and returns a non-zero number that no other has. */
  int seekRandom(RandomGenerator random);

  Bytes name();

  default Bytes value() {
    return NO_VALUE;
  }

  default long deadlineMillis() {
    return Key.NO_DEADLINE;
  }
}

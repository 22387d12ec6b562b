package dev.mayfly.engine.set;

import dev.mayfly.engine.Accessor;
import dev.mayfly.engine.Key;
import java.util.Arrays;

/**
 * Combines sets, in time that follows the members it must look at and not the number of sets times
 * their size. It is reusable: {@link #clear}, {@link #include} each set, then one operation.
 */
public final class SetAlgebra {
  private static final int KEPT_OPERANDS = 8;

  private final SetCursor walker;
  private final SetCursor prober;
  private Key[] operands = new Key[KEPT_OPERANDS];
  private int count;

  /** The operand that {@link #prober} has open, or -1. */
  private int probed;

  public SetAlgebra(Accessor accessor) {
    this.walker = new SetCursor(accessor);
    this.prober = new SetCursor(accessor);
  }

  public void clear() {
    operands = operands.length > KEPT_OPERANDS ? new Key[KEPT_OPERANDS] : operands;
    count = 0;
    probed = -1;
  }

  /** Adds an operand: a key that is missing or a set, and does not change meanwhile. */
  public void include(Key key) {
    if (count == operands.length) {
      operands = Arrays.copyOf(operands, 2 * count);
    }
    operands[count++] = key;
  }

  public void unite(SetCursor result) {
    for (int i = 0; i < count; i++) {
      addAll(operands[i], result);
    }
  }

  public void intersect(SetCursor result) {
    for (SetCursor common = startIntersection(); nextCommon(); ) {
      result.add(common.readName());
    }
  }

  /** Returns the cursor that {@link #nextCommon} moves. */
  public SetCursor startIntersection() {
    int smallest = 0;
    for (int i = 1; i < count; i++) {
      smallest = sizeOf(i) < sizeOf(smallest) ? i : smallest;
    }
    Key first = operands[smallest];
    operands[smallest] = operands[0];
    operands[0] = first;
    walker.open(first).rewind();
    return walker;
  }

  /** Goes to the next member that all operands have, if there is one. */
  public boolean nextCommon() {
    while (walker.next()) {
      if (allOthersAnswer(true)) {
        return true;
      }
    }
    return false;
  }

  /** The members of the first operand that no other has. */
  public void subtract(SetCursor result) {
    long others = 0;
    for (int i = 1; i < count; i++) {
      others += sizeOf(i);
    }
    long first = sizeOf(0);
    if (first * (count - 1) <= 2 * (first + others)) {
      for (walker.open(operands[0]).rewind(); walker.next(); ) {
        if (allOthersAnswer(false)) {
          result.add(walker.readName());
        }
      }
      return;
    }
    addAll(operands[0], result);
    for (int i = 1; i < count; i++) {
      for (walker.open(operands[i]).rewind(); result.size() > 0 && walker.next(); ) {
        result.remove(walker.readName());
      }
    }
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

  private void addAll(Key source, SetCursor result) {
    for (walker.open(source).rewind(); walker.next(); ) {
      result.add(walker.readName());
    }
  }

  private int sizeOf(int operand) {
    return walker.open(operands[operand]).size();
  }
}

package dev.mayfly.engine.set;

import static dev.mayfly.engine.Key.NO_DEADLINE;
import static dev.mayfly.engine.member.Form.NO_VALUE;

import dev.mayfly.engine.Accessor;
import dev.mayfly.engine.Key;
import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.engine.member.MemberCursor;
import dev.mayfly.engine.member.PackedForm;
import dev.mayfly.engine.record.Kind;

/** The members of a set. */
public final class SetCursor extends MemberCursor {
  private final IntegerForm integers;
  private final Slice numberText = new Slice();

  public SetCursor(Accessor accessor) {
    super(accessor, Kind.SET);
    this.integers = new IntegerForm(key);
  }

  /** Opens a key that is missing or a set. */
  public SetCursor open(Key key) {
    attach(key);
    if (key.exists() && IntegerForm.isFormOf(key)) {
      integers.open(key);
      form = integers;
    }
    return this;
  }

  /** Announces a member that is about to be added to a missing key. It only saves time. */
  public void expect(Slice member) {
    reserve(member, NO_VALUE, NO_DEADLINE);
  }

  /** Says whether the member is new. */
  public boolean add(Slice member) {
    if (!key.exists() && IntegerForm.accepts(member)) {
      integers.create(key);
      form = integers;
    } else if (!key.exists()) {
      create();
    } else if (holdsIntegers() && !IntegerForm.accepts(member)) {
      spellIntegersOut();
    }
    if (form.find(member)) {
      return false;
    }
    store(member, NO_VALUE, NO_DEADLINE);
    return true;
  }

  /** Fills the missing key with distinct, rising numbers. */
  void addAll(long[] numbers, int count) {
    if (count > 0 && integers.create(key, numbers, count)) {
      form = integers;
      return;
    }
    expectAtLeast(count);
    for (int i = 0; i < count; i++) {
      add(numberText.load(numbers[i]));
    }
  }

  /**
   * Promises that the missing key is about to get so many members, which are no packed integers.
   */
  void expectAtLeast(int members) {
    if (members > PackedForm.MAX_SET_MEMBERS) {
      createTable(members);
    }
  }

  /** The form of a set that {@link #holdsIntegers}. */
  IntegerForm integers() {
    return integers;
  }

  boolean holdsIntegers() {
    return form instanceof IntegerForm;
  }

  private void spellIntegersOut() {
    long[] numbers = new long[integers.size()];
    integers.copyTo(numbers, 0);
    formatPacked();
    for (long number : numbers) {
      form.find(numberText.load(number));
      store(numberText, NO_VALUE, NO_DEADLINE);
    }
  }
}

package dev.mayfly.engine.hash;

import dev.mayfly.engine.Accessor;
import dev.mayfly.engine.Key;
import dev.mayfly.engine.bytes.Bytes;
import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.engine.member.MemberCursor;
import dev.mayfly.engine.member.TimedForm;
import dev.mayfly.engine.record.Kind;
import java.util.concurrent.ThreadLocalRandom;
import java.util.random.RandomGenerator;

/**
 * The fields of a hash, with their values and deadlines.
 *
 * <p>Opening a key only makes sure that one field lives. A large hash may still hold dead ones that
 * the background has not reached, and so may any hash while the store removes nothing. The cursor
 * passes over them.
 */
public final class HashCursor extends MemberCursor {
  private final Accessor accessor;
  private final Runnable reportDying = this::reportDying;

  /** Whether there may be dead fields to pass over. */
  private boolean wary;

  /** What the last {@link #find} met, living or not. */
  private boolean foundStored;

  public HashCursor(Accessor accessor) {
    super(accessor, Kind.HASH);
    this.accessor = accessor;
  }

  /** Opens a key that is missing or a hash. */
  public HashCursor open(Key key) {
    attach(key);
    wary = key.exists() && accessor.isPast(key.memberDueMillis());
    return this;
  }

  /** Opens a hash as it is stored, dead fields included, so that reading it changes nothing. */
  public HashCursor openStored(Key key) {
    attach(key);
    wary = false;
    return this;
  }

  /** Exact, at the price of reclaiming the dead fields first. */
  @Override
  public int size() {
    while (wary && accessor.store().removesKeys()) {
      expireSome();
    }
    if (!wary) {
      return super.size();
    }
    int living = 0;
    for (rewind(); next(); ) {
      living++;
    }
    return living;
  }

  @Override
  public boolean find(Slice field) {
    foundStored = super.find(field);
    return foundStored && !isDead();
  }

  @Override
  public boolean next() {
    while (super.next()) {
      if (!isDead()) {
        return true;
      }
    }
    return false;
  }

  @Override
  public int seekRandom(RandomGenerator random) {
    int member;
    do {
      member = super.seekRandom(random);
    } while (isDead());
    return member;
  }

  /** The value of the current field, valid until the cursor moves or the hash changes. */
  public Bytes value() {
    return form.value();
  }

  /** The last millisecond of the current field's life, or {@link Key#NO_DEADLINE}. */
  public long deadlineMillis() {
    return form.deadlineMillis();
  }

  /** Whether any field has a deadline. */
  public boolean mayHaveDeadlines() {
    return key.exists() && key.memberDueMillis() != Long.MAX_VALUE;
  }

  /** Announces a field that is about to be put in a missing key. It only saves time. */
  public void expect(Slice field, Slice value, long deadlineMillis) {
    reserve(field, value, deadlineMillis);
  }

  /** Sets a field and its deadline, and says whether the field is new. */
  public boolean put(Slice field, Slice value, long deadlineMillis) {
    boolean isNew = !find(field);
    putFound(field, value, deadlineMillis);
    return isNew;
  }

  /** Sets the field that {@link #find} has just looked for, whether it was there or not. */
  public void putFound(Slice field, Slice value, long deadlineMillis) {
    if (!key.exists()) {
      create();
      form.find(field);
    } else if (foundStored && isDead()) {
      reportDying();
      accessor.observer().fieldsExpired(key, false);
    }
    store(field, value, deadlineMillis);
  }

  /** Gives the current field a deadline, or {@link Key#NO_DEADLINE}. */
  public void setDeadline(long deadlineMillis) {
    if (!timedForm().setDeadline(deadlineMillis)) {
      Slice field = readName();
      moveToTable();
      table.find(field);
      table.setDeadline(deadlineMillis);
    }
  }

  boolean hasLivingField() {
    rewind();
    return showsLife() || (!isAllDead() && next());
  }

  void expireUntilOneLives() {
    while (wary && !showsLife()) {
      expireSome();
    }
  }

  /** Takes one short step. */
  void expireSome() {
    long expiredBefore = accessor.counts().expiredFields;
    boolean allDead = isAllDead();
    long dueMillis = Long.MAX_VALUE;
    if (allDead) {
      accessor.counts().expiredFields += form.size();
    } else {
      dueMillis = timedForm().reap(accessor.nowMillis(), reportDying);
    }
    boolean keyGoes = allDead || form.size() == 0;
    if (accessor.counts().expiredFields > expiredBefore) {
      accessor.observer().fieldsExpired(key, keyGoes);
    }
    if (keyGoes) {
      key.delete();
    } else {
      key.setMemberDue(dueMillis);
    }
    open(key);
  }

  /** A quick look for a living field in a large hash, which may miss one. */
  private boolean showsLife() {
    if (!key.isLarge()) {
      return false;
    }
    if (table.hasLastingMember()) {
      return true;
    }
    table.seekRandom(ThreadLocalRandom.current());
    return !isDead();
  }

  private boolean isAllDead() {
    return key.isLarge()
        && !table.hasLastingMember()
        && accessor.isPast(table.latestDeadlineMillis());
  }

  private boolean isDead() {
    return wary && accessor.isPast(form.deadlineMillis());
  }

  private void reportDying() {
    accessor.counts().expiredFields++;
    accessor.observer().removingField(key, readName());
  }

  private TimedForm timedForm() {
    return key.isLarge() ? table : packed;
  }
}

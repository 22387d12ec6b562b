package dev.mayfly.engine.hash;

import dev.mayfly.engine.Key;
import dev.mayfly.engine.member.MemberType;

/** A hash is due when its earliest field is, so fields expire by the same means as keys. */
public final class HashType extends MemberType {
  public static final HashType INSTANCE = new HashType();

  private HashType() {}

  @Override
  public void expireMembers(Key key, boolean untilOneLives) {
    HashCursor fields = key.accessor().spareHashCursor().open(key);
    if (untilOneLives) {
      fields.expireUntilOneLives();
    } else {
      fields.expireSome();
    }
  }

  @Override
  public boolean hasLivingMember(Key key) {
    return key.accessor().spareHashCursor().open(key).hasLivingField();
  }
}

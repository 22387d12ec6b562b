package dev.mayfly.engine.member;

import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;

/** Leads a cursor to randomly chosen members, each as likely as any other. It is reusable. */
public final class Sampler {
  /** From this share of the members on, one walk is cheaper than drawing and remembering. */
  private static final int WALK_FROM_ONE_IN = 16;

  private static final int KEPT_SLOTS = 256;
  private static final int GOLDEN_RATIO = 0x9E3779B9;

  private enum Method {
    DRAW,
    DRAW_UNSEEN,
    WALK
  }

  private final MemberCursor members;
  private final int[] keptSlots = new int[KEPT_SLOTS];
  private Method method = Method.DRAW;
  private long wanted;
  private int membersAhead;

  /** An open-addressed set of the members drawn so far, in its first {@link #slots} places. */
  private int[] seen = keptSlots;

  private int slots;

  public Sampler(MemberCursor members) {
    this.members = members;
  }

  /** Starts on up to {@code count} different members, and returns how many there will be. */
  public long startDistinct(long count) {
    membersAhead = members.size();
    wanted = Math.min(count, membersAhead);
    if (wanted * WALK_FROM_ONE_IN >= membersAhead) {
      method = Method.WALK;
      members.rewind();
    } else {
      method = Method.DRAW_UNSEEN;
      slots = Integer.highestOneBit((int) wanted | 1) * 4;
      seen = slots <= KEPT_SLOTS ? keptSlots : new int[slots];
      Arrays.fill(seen, 0, slots, 0);
    }
    return wanted;
  }

  /** Starts on {@code count} independent draws, and returns how many there will be. */
  public long startRepeating(long count) {
    method = Method.DRAW;
    wanted = members.size() == 0 ? 0 : count;
    return wanted;
  }

  /** Puts the cursor on the next chosen member, if there is one. */
  public boolean next() {
    if (wanted == 0) {
      seen = keptSlots;
      return false;
    }
    ThreadLocalRandom random = ThreadLocalRandom.current();
    boolean chosen;
    do {
      chosen =
          switch (method) {
            case DRAW -> members.seekRandom(random) != 0;
            case DRAW_UNSEEN -> remember(members.seekRandom(random));
            case WALK -> members.next() && random.nextInt(membersAhead--) < wanted;
          };
    } while (!chosen);
    wanted--;
    return true;
  }

  private boolean remember(int member) {
    int slot = (member * GOLDEN_RATIO) >>> (Integer.numberOfLeadingZeros(slots) + 1);
    while (seen[slot] != 0 && seen[slot] != member) {
      slot = (slot + 1) & (slots - 1);
    }
    boolean unseen = seen[slot] == 0;
    seen[slot] = member;
    return unseen;
  }
}

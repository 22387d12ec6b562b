package dev.mayfly.engine.stream;

import dev.mayfly.engine.bytes.Slice;
import dev.mayfly.engine.memory.RopeView;
import dev.mayfly.engine.record.Storage;
import java.util.Arrays;
import java.util.Comparator;

/**
 * A reusable view of a set of named members: a stream's groups, or a group's consumers. A member is
 * a block of its owner's fields, and is found in an {@link IdTree} under its name's hash and its
 * handle.
 *
 * <pre>
 * member:  | the rope of its name (4) | fields |
 * </pre>
 */
final class Roster {
  /** Where the owner's fields start. */
  static final int FIELDS = Integer.BYTES;

  private static final int NAME = 0;

  private final IdTree tree;
  private final StreamId place = new StreamId();
  private final RopeView rope = new RopeView();
  private final Slice name = new Slice();
  private Storage storage;

  Roster(Storage storage) {
    this.storage = storage;
    this.tree = new IdTree(storage.blocks, 0);
  }

  Roster open(Storage storage, int root) {
    this.storage = storage;
    tree.open(storage.blocks, root);
    return this;
  }

  long size() {
    return tree.size();
  }

  /** The member of that name, or 0. */
  int find(Slice wanted) {
    boolean more = tree.ceiling(place.set(wanted.hash(), 0));
    for (; more && tree.id().millis() == wanted.hash(); more = tree.next()) {
      if (name(member()).equals(wanted)) {
        return member();
      }
    }
    return 0;
  }

  /** Adds a member that is not there, with fields of zeros. */
  int add(Slice added, int memberBytes) {
    int member = storage.blocks.allocate(memberBytes);
    storage.blocks.fill(member, 0, memberBytes, 0);
    storage.blocks.putInt(member, NAME, storage.ropes.create(added));
    tree.add(place.set(added.hash(), member));
    return member;
  }

  void remove(int member) {
    tree.find(place.set(name(member).hash(), member));
    tree.remove();
    storage.ropes.free(storage.blocks.getInt(member, NAME));
    storage.blocks.free(member);
  }

  /** Some member, or 0 if there is none. */
  int any() {
    return tree.first() ? member() : 0;
  }

  /** A member's name, in a slice that the next call reuses. */
  Slice name(int member) {
    return name.load(rope.open(storage.ropes, storage.blocks.getInt(member, NAME)));
  }

  /** All members, in the order of their names. */
  int[] sorted() {
    record Named(Slice name, int member) {}
    Named[] all = new Named[Math.toIntExact(size())];
    int count = 0;
    for (boolean more = tree.first(); more; more = tree.next()) {
      all[count++] = new Named(name(member()).copy(), member());
    }
    Arrays.sort(all, Comparator.comparing(Named::name));
    return Arrays.stream(all).mapToInt(Named::member).toArray();
  }

  /** Frees a roster that has no members. */
  void free() {
    tree.freeSome(0);
  }

  private int member() {
    return (int) tree.id().sequence();
  }
}

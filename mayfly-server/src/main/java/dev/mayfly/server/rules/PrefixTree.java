package dev.mayfly.server.rules;

import dev.mayfly.engine.bytes.Slice;
import java.util.Arrays;
import java.util.Collection;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds the longest of a fixed set of prefixes that a name has. It is a radix tree: a lookup reads
 * each byte of the name at most once, takes one step for each place where prefixes part, and
 * allocates nothing.
 */
final class PrefixTree<T> {
  private static final class Node<T> {
    /** The bytes after the one that chose this node. */
    byte[] label;

    /** Most labels are short enough to be compared in one step, as this. */
    long labelWord;

    /** Here, a lookup need not go to the array for it. */
    int labelLength;

    /** Indexed by the next byte, less {@link #firstByte}. */
    @Nullable Node<T>[] children = newArray(0);

    int firstByte;
    @Nullable T value;
    boolean excepted;

    Node(byte[] label) {
      setLabel(label);
    }

    void setLabel(byte[] label) {
      this.label = label;
      labelLength = label.length;
      labelWord = Slice.of(label).firstWord();
    }

    boolean hasLabelAt(byte[] bytes, int at) {
      if (labelLength > Long.BYTES || at + Long.BYTES > bytes.length) {
        return Arrays.equals(label, 0, label.length, bytes, at, at + label.length);
      }
      long differences = (long) Slice.LONGS.get(bytes, at) ^ labelWord;
      return Long.numberOfTrailingZeros(differences) >= labelLength * Byte.SIZE;
    }

    @Nullable Node<T> child(byte next) {
      int index = next - firstByte;
      return index >= 0 && index < children.length ? children[index] : null;
    }

    Node<T> adopt(byte next, Node<T> child) {
      int oldFirst = children.length == 0 ? next : firstByte;
      firstByte = Math.min(oldFirst, next);
      @Nullable Node<T>[] wider =
          newArray(Math.max(oldFirst + children.length, next + 1) - firstByte);
      System.arraycopy(children, 0, wider, oldFirst - firstByte, children.length);
      wider[next - firstByte] = child;
      children = wider;
      return child;
    }

    @SuppressWarnings("unchecked") // the array never leaves the tree
    static <T> @Nullable Node<T>[] newArray(int length) {
      return (Node<T>[]) new Node<?>[length];
    }
  }

  private final Node<T> root = new Node<>(new byte[0]);

  /** {@code exceptions} are whole names that match nothing. */
  PrefixTree(Map<Slice, T> byPrefix, Collection<Slice> exceptions) {
    byPrefix.forEach((prefix, value) -> nodeFor(prefix.toArray()).value = value);
    exceptions.forEach(name -> nodeFor(name.toArray()).excepted = true);
  }

  @Nullable T match(Slice name) {
    byte[] bytes = name.array();
    int at = name.offset();
    int end = at + name.length();
    T longest = null;
    for (Node<T> node = root; node != null; node = node.child(bytes[at++])) {
      if (node.labelLength > 0) {
        if (end - at < node.labelLength || !node.hasLabelAt(bytes, at)) {
          return longest;
        }
        at += node.labelLength;
      }
      longest = node.value != null ? node.value : longest;
      if (at == end) {
        return node.excepted ? null : longest;
      }
    }
    return longest;
  }

  private Node<T> nodeFor(byte[] path) {
    Node<T> node = root;
    for (int at = 0; at < path.length; at += 1 + node.label.length) {
      byte[] rest = Arrays.copyOfRange(path, at + 1, path.length);
      Node<T> child = node.child(path[at]);
      node = node.adopt(path[at], child == null ? new Node<>(rest) : splitFor(child, rest));
    }
    return node;
  }

  /** The node itself if {@code path} covers its label, or else a new parent where they part. */
  private Node<T> splitFor(Node<T> node, byte[] path) {
    byte[] label = node.label;
    int shared = Arrays.mismatch(label, path);
    if (shared < 0 || shared == label.length) {
      return node;
    }
    Node<T> parent = new Node<>(Arrays.copyOf(label, shared));
    node.setLabel(Arrays.copyOfRange(label, shared + 1, label.length));
    parent.adopt(label[shared], node);
    return parent;
  }
}

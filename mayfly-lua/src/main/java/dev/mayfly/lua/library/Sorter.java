package dev.mayfly.lua.library;

import dev.mayfly.lua.runtime.Comparisons;
import dev.mayfly.lua.runtime.LuaVm;
import dev.mayfly.lua.value.LuaError;
import dev.mayfly.lua.value.LuaFunction;
import dev.mayfly.lua.value.LuaTable;
import dev.mayfly.lua.value.Values;
import org.jspecify.annotations.Nullable;

/**
 * Sedgewick's median-of-three quicksort. It is not stable, and scripts see where it leaves equal
 * items, so it must be this algorithm and not a library's.
 */
final class Sorter {
  private final LuaVm vm;
  private final LuaTable table;
  private final @Nullable LuaFunction order;

  Sorter(LuaVm vm, LuaTable table, @Nullable LuaFunction order) {
    this.vm = vm;
    this.table = table;
    this.order = order;
  }

  void sort(int first, int last) {
    int low = first;
    int high = last;
    while (orderEnds(low, high)) {
      int pivot = partition(low, high);
      // Recursing into the smaller side only keeps the stack logarithmic.
      if (pivot - low < high - pivot) {
        sort(low, pivot - 1);
        low = pivot + 1;
      } else {
        sort(pivot + 1, high);
        high = pivot - 1;
      }
    }
  }

  /** Orders the first, middle and last item, and says whether the range has others. */
  private boolean orderEnds(int low, int high) {
    int middle = (low + high) >>> 1;
    if (high > low) {
      swapIfReversed(low, high);
    }
    if (high - low >= 2 && !swapIfReversed(low, middle)) {
      swapIfReversed(middle, high);
    }
    return high - low > 2;
  }

  private int partition(int low, int high) {
    int middle = (low + high) >>> 1;
    Object pivot = table.get(middle);
    swap(middle, high - 1);
    int left = low;
    int right = high - 1;
    while (true) {
      while (precedes(table.get(++left), pivot)) {
        checkWithin(left <= high);
      }
      while (precedes(pivot, table.get(--right))) {
        checkWithin(right >= low);
      }
      if (right < left) {
        swap(high - 1, left);
        return left;
      }
      swap(left, right);
    }
  }

  private static void checkWithin(boolean within) {
    if (!within) {
      throw LuaError.raised("invalid order function for sorting");
    }
  }

  private boolean swapIfReversed(int earlier, int later) {
    boolean reversed = precedes(table.get(later), table.get(earlier));
    if (reversed) {
      swap(earlier, later);
    }
    return reversed;
  }

  private void swap(int one, int other) {
    Object moved = table.get(one);
    table.set(one, table.get(other));
    table.set(other, moved);
  }

  private boolean precedes(@Nullable Object left, @Nullable Object right) {
    if (order != null) {
      return Values.isTrue(Values.first(vm.call(order, left, right)));
    }
    vm.budget().tick();
    return Comparisons.less(vm, left, right);
  }
}

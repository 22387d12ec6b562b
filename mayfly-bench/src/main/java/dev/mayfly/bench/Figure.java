package dev.mayfly.bench;

/** One measured number. Its name says the row and the unit. */
public record Figure(String name, double value, boolean higherIsBetter) {
  public static Figure gain(String name, double value) {
    return new Figure(name, value, true);
  }

  public static Figure cost(String name, double value) {
    return new Figure(name, value, false);
  }
}

package dev.mayfly.bench;

/**
 * One measured number. Its name says the row, and the unit unless its column does. Figures of one
 * name share a line of the table.
 */
public record Figure(String name, String column, double value, boolean higherIsBetter) {
  public static Figure gain(String name, double value) {
    return new Figure(name, "", value, true);
  }

  public static Figure cost(String name, double value) {
    return new Figure(name, "", value, false);
  }

  public Figure under(String heading) {
    return new Figure(name, heading, value, higherIsBetter);
  }
}

package dev.mayfly.server.config;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The one declaration of a setting. It holds no value: each server's {@link Config} does. The
 * methods that return a setting finish its declaration, and are called nowhere else.
 */
public final class Setting<T> {
  /** When a value may change. */
  public enum Mutability {
    MUTABLE,
    /** At run time only if {@code enable-protected-configs} lets the client: it names a file. */
    PROTECTED,
    IMMUTABLE
  }

  private final List<String> names = new ArrayList<>();
  private final Type<T> type;
  private final T defaultValue;
  private final String doc;
  private Mutability mutability = Mutability.MUTABLE;
  private @Nullable String defaultDoc;
  private boolean hidden;

  /** Its place in every {@link Config}, given by {@link Catalog}. */
  int index = -1;

  private Setting(String name, Type<T> type, T defaultValue, String doc) {
    names.add(name);
    this.type = type;
    this.defaultValue = defaultValue;
    this.doc = doc;
  }

  public static <T> Setting<T> of(String name, Type<T> type, T defaultValue, String doc) {
    return new Setting<>(name, type, defaultValue, doc);
  }

  public Setting<T> alias(String name) {
    names.add(name);
    return this;
  }

  /** Only a flag or the config file sets it. */
  public Setting<T> immutable() {
    mutability = Mutability.IMMUTABLE;
    return this;
  }

  /** See {@link Mutability#PROTECTED}. */
  public Setting<T> protect() {
    mutability = Mutability.PROTECTED;
    return this;
  }

  /** A pattern in CONFIG GET does not find it; its exact name does. */
  public Setting<T> hide() {
    hidden = true;
    return this;
  }

  /** What the manual says of a default that depends on the machine. */
  public Setting<T> defaultIs(String description) {
    defaultDoc = description;
    return this;
  }

  public String name() {
    return names.getFirst();
  }

  /** The name, then the aliases. */
  public List<String> names() {
    return List.copyOf(names);
  }

  public Type<T> type() {
    return type;
  }

  public T defaultValue() {
    return defaultValue;
  }

  public String describeDefault() {
    String text = type.format(defaultValue);
    return defaultDoc != null ? defaultDoc : text.isEmpty() ? "none" : text;
  }

  public String doc() {
    return doc;
  }

  public Mutability mutability() {
    return mutability;
  }

  public boolean isHidden() {
    return hidden;
  }

  @Override
  public String toString() {
    return name();
  }
}

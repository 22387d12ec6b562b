package dev.mayfly;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mayfly.engine.bytes.Bytes;
import dev.mayfly.server.client.Bulk;
import dev.mayfly.server.client.ErrorReply;
import dev.mayfly.server.client.RespReader;
import dev.mayfly.server.resp.ValueReply;
import dev.mayfly.server.text.ByteText;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Takes one reply as the objects that {@link DirectClient#call} promises. */
final class JavaReply extends ValueReply {
  private final boolean binary;

  /** With {@code binary}, bulk strings are {@code byte[]}. */
  JavaReply(boolean binary) {
    this.binary = binary;
  }

  /** Takes the reply of a command that had to block, which another thread has encoded. */
  void decode(byte[] frame) {
    try {
      repeat(new RespReader(new ByteArrayInputStream(frame)).read());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void ok() {
    add("OK");
  }

  @Override
  public void status(String text) {
    add(line(text));
  }

  @Override
  public void error(String text) {
    add(new CommandException(line(text)));
  }

  @Override
  public void integer(long number) {
    add(number);
  }

  @Override
  public void bulk(Bytes source, int from, int count) {
    byte[] copy = new byte[count];
    source.read(from, copy, 0, count);
    add(binary ? copy : new String(copy, UTF_8));
  }

  @Override
  public void nil() {
    add(null);
  }

  @Override
  protected Object ofDouble(double number) {
    return number;
  }

  /** A script can call any text a big number. */
  @Override
  protected Object ofBigNumber(String digits) {
    return digits.matches("[+-]?[0-9]+") ? new BigInteger(digits) : line(digits);
  }

  @Override
  protected Object ofVerbatim(String format, String text) {
    return utf8(text);
  }

  @Override
  protected Object assemble(Shape shape, @Nullable Object[] elements) {
    if (shape == Shape.MAP) {
      Map<@Nullable Object, @Nullable Object> map =
          LinkedHashMap.newLinkedHashMap(elements.length / 2);
      for (int i = 0; i < elements.length; i += 2) {
        map.put(elements[i], elements[i + 1]);
      }
      return map;
    }
    return shape == Shape.SET
        ? new LinkedHashSet<@Nullable Object>(Arrays.asList(elements))
        : new ArrayList<@Nullable Object>(Arrays.asList(elements));
  }

  private void repeat(@Nullable Object value) {
    switch (value) {
      case Bulk bulk -> bulk(bulk.bytes());
      case ErrorReply error -> add(new CommandException(error.message()));
      case Map<?, ?> map -> {
        map(map.size());
        map.forEach(
            (key, item) -> {
              repeat(key);
              repeat(item);
            });
      }
      case Collection<?> items -> {
        array(items.size());
        items.forEach(this::repeat);
      }
      case null, default -> add(value);
    }
  }

  private static String line(String text) {
    return ByteText.oneLine(utf8(text));
  }

  private static String utf8(String bytes) {
    return new String(bytes.getBytes(ISO_8859_1), UTF_8);
  }
}

package dev.mayfly.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import dev.mayfly.server.config.Config;
import dev.mayfly.server.config.LogLevel;
import dev.mayfly.server.config.Settings;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.slf4j.ILoggerFactory;
import org.slf4j.IMarkerFactory;
import org.slf4j.Marker;
import org.slf4j.event.Level;
import org.slf4j.helpers.BasicMarkerFactory;
import org.slf4j.helpers.LegacyAbstractLogger;
import org.slf4j.helpers.MessageFormatter;
import org.slf4j.helpers.NOPMDCAdapter;
import org.slf4j.spi.MDCAdapter;
import org.slf4j.spi.SLF4JServiceProvider;

/**
 * Sends SLF4J's messages where {@code logfile} and {@code loglevel} say, in Valkey's line format.
 * It is chosen by {@link #install}, not by a service file, so an application that embeds the server
 * keeps its own logging.
 */
public final class ServerLog implements SLF4JServiceProvider {
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("dd MMM yyyy HH:mm:ss.SSS", Locale.ENGLISH);

  private static volatile LogLevel threshold = LogLevel.WARNING;
  private static volatile @Nullable Path file;

  /** Must come before the first logger is asked for. */
  static void install() {
    System.setProperty("slf4j.provider", ServerLog.class.getName());
    System.setProperty("slf4j.internal.verbosity", "WARN");
  }

  static void follow(Config config) throws IOException {
    String name = config.get(Settings.LOGFILE);
    if (!name.isEmpty()) {
      Path path = config.get(Settings.DIR).resolve(name);
      try {
        file = Files.writeString(path, "", CREATE, APPEND);
      } catch (IOException e) {
        throw new IOException("cannot write to the logfile " + path, e);
      }
    }
    config.watch(Settings.LOGLEVEL, level -> threshold = level);
  }

  @Override
  public ILoggerFactory getLoggerFactory() {
    return LineLogger::new;
  }

  @Override
  public IMarkerFactory getMarkerFactory() {
    return new BasicMarkerFactory();
  }

  @Override
  public MDCAdapter getMDCAdapter() {
    return new NOPMDCAdapter();
  }

  @Override
  public String getRequestedApiVersion() {
    return "2.0.99";
  }

  @Override
  public void initialize() {}

  /** A message may quote a client, who must not be able to forge a line or drive a terminal. */
  static String format(Level level, String message, @Nullable Throwable failure) {
    char mark =
        switch (level) {
          case TRACE -> '.';
          case DEBUG -> '-';
          case INFO -> '*';
          case WARN, ERROR -> '#';
        };
    StringWriter text = new StringWriter();
    text.append(Long.toString(ProcessHandle.current().pid())).append(":M ");
    text.append(TIME.format(LocalDateTime.now(ZoneId.systemDefault())));
    text.append(' ').append(mark).append(' ').append(printable(message)).append('\n');
    if (failure != null) {
      StringWriter trace = new StringWriter();
      failure.printStackTrace(new PrintWriter(trace));
      trace
          .toString()
          .lines()
          .forEach(line -> text.append("    " + printable(line.strip()) + "\n"));
    }
    return text.toString();
  }

  private static String printable(String text) {
    return text.replaceAll("\\p{Cc}", " ");
  }

  /** Opens the file each time, as Valkey does, so that rotating it needs no signal. */
  private static void write(String text) {
    Path target = file;
    if (target == null) {
      System.out.print(text);
      return;
    }
    try {
      Files.write(target, text.getBytes(UTF_8), CREATE, APPEND);
    } catch (IOException unwritable) {
      System.err.print(text);
    }
  }

  private static final class LineLogger extends LegacyAbstractLogger {
    private static final long serialVersionUID = 1L;

    /** Libraries describe every probe of the machine, which only the debug level wants. */
    private final LogLevel debugLevel;

    LineLogger(String name) {
      this.name = name;
      debugLevel = name.startsWith("dev.mayfly.") ? LogLevel.VERBOSE : LogLevel.DEBUG;
    }

    @Override
    public boolean isTraceEnabled() {
      return debugLevel == LogLevel.VERBOSE && shows(LogLevel.DEBUG);
    }

    @Override
    public boolean isDebugEnabled() {
      return shows(debugLevel);
    }

    @Override
    public boolean isInfoEnabled() {
      return shows(LogLevel.NOTICE);
    }

    @Override
    public boolean isWarnEnabled() {
      return shows(LogLevel.WARNING);
    }

    @Override
    public boolean isErrorEnabled() {
      return shows(LogLevel.WARNING);
    }

    @Override
    protected @Nullable String getFullyQualifiedCallerName() {
      return null;
    }

    @Override
    protected void handleNormalizedLoggingCall(
        Level level,
        @Nullable Marker marker,
        String pattern,
        Object @Nullable [] arguments,
        @Nullable Throwable failure) {
      write(
          format(
              level,
              String.valueOf(MessageFormatter.basicArrayFormat(pattern, arguments)),
              failure));
    }

    private static boolean shows(LogLevel level) {
      return level.compareTo(threshold) >= 0;
    }
  }
}

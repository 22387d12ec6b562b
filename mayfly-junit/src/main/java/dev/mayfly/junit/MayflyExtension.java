package dev.mayfly.junit;

import dev.mayfly.Mayfly;
import java.util.function.Consumer;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolutionException;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * Gives each test a fresh {@link Mayfly} and its {@link TestClock}, as parameters of the test, its
 * constructor, or its {@code @BeforeEach} and {@code @AfterEach} methods.
 *
 * <pre>{@code
 * @ExtendWith(MayflyExtension.class)
 * class SessionTest {
 *   @Test
 *   void endsAfterHalfAnHour(Mayfly mayfly, TestClock clock) {
 *     mayfly.call("SET", "session", "ada", "EX", 1800);
 *     clock.advance(Duration.ofMinutes(31));
 *     assertNull(mayfly.call("GET", "session"));
 *   }
 * }
 * }</pre>
 */
public final class MayflyExtension implements ParameterResolver {
  private static final ExtensionContext.Namespace NAMESPACE =
      ExtensionContext.Namespace.create(MayflyExtension.class);

  /** JUnit closes it when its test ends. */
  private record Running(TestClock clock) implements AutoCloseable {
    @Override
    public void close() {
      clock.server().close();
    }
  }

  private final Consumer<Mayfly.Builder> settings;

  public MayflyExtension() {
    this(builder -> {});
  }

  /** For a static {@code @RegisterExtension} field, to choose the servers' settings. */
  public MayflyExtension(Consumer<Mayfly.Builder> settings) {
    this.settings = settings;
  }

  @Override
  public ExtensionContextScope getTestInstantiationExtensionContextScope(ExtensionContext root) {
    return ExtensionContextScope.TEST_METHOD;
  }

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    Class<?> type = parameter.getParameter().getType();
    return type == Mayfly.class || type == TestClock.class;
  }

  @Override
  public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
    if (context.getTestMethod().isEmpty()) {
      throw new ParameterResolutionException(
          "Each test has its own server, so there is none outside a test");
    }
    TestClock clock =
        context
            .getStore(NAMESPACE)
            .computeIfAbsent(Running.class, absent -> start(), Running.class)
            .clock;
    return parameter.getParameter().getType() == Mayfly.class ? clock.server() : clock;
  }

  private Running start() {
    Mayfly.Builder builder = Mayfly.builder();
    settings.accept(builder);
    return new Running(TestClock.start(builder));
  }
}

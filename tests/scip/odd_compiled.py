"""Odd but legal Go and Java, for `odd_sources`."""

# ruff: noqa: E501

GO = {
    "imports": r"""package odd
import (
	"fmt"
	_ "embed"
	. "strings"
	other `os`
	"io"
	"nowhere.invalid/missing"
)
var 名前, é = fmt.Sprint(Repeat("🚀", 2), other.Args), io.EOF
var _ = missing.Thing
""",
    "generics": """package odd
import "sync"
type Pair[K comparable, V any] struct { Key K; *sync.Mutex; Box[V]; Inner struct{ Deep int } }
type Box[T any] struct{ Held T }
type Alias = Pair[string, int]
type Number interface{ ~int | ~float64; Size() int }
func (p *Pair[A, _]) First() (first A) { return p.Key }
func (Box[T]) _() {}
func use(a Alias, x any) int {
	a.Lock()
Outer:
	for range 3 {
		switch y := x.(type) {
		case int: return y + a.Inner.Deep + a.Held
		case nil: continue Outer
		}
	}
	return struct{ N int }{N: 0x1F}.N
}
func linked(a int) int
func init() {}
func init() {}
var text = `
func quoted() {}
`
/*
func commented() {}
*/
""",
    "directives": """package odd
//line grammar.y:200
func parse(token int) int { return token }
func inline(a int) int { return /*line other.y:7:90*/ a }
""",
    "broken": 'package odd\nfunc good(a int) int { return a }\nfunc bad( {\ntype ;\nfunc after() { "\n',
    "unclosed": "package odd\nfunc open() {\n\tif true {\n}\nfunc swallowed() {}\nvar later = 1\n",
    "stray": "package odd\nfunc stray() {}\n) x := 1 (\ntype Late int\nfunc last() {}\n",
}
JAVA = {
    "Modern": '''package odd;
import static java.util.List.*;
import java.util.function.*;
sealed interface Modern permits Point, Shade {}
record Point(int x, int... rest) implements Modern { Point { assert x > 0; } }
enum Shade implements Modern { DARK(1) { int depth() { return 2; } }, LIGHT(0); Shade(int n) {} }
@interface Mark { String value() default ""; }
@Mark("x") class $Uses<T extends Comparable<T>> extends Thread {
  $Uses() { this(1); }
  $Uses(int size) { super("a"); super.run(); this.run(); }
  Object all(Object any) throws Exception {
    var made = new Thread("name") { int größe = 1, after = größe; };
    Supplier<Object> make = Object::new; IntFunction<int[]> array = int[]::new;
    try (var in = System.in) { return any instanceof Point point ? point.x() : of(int.class); }
    catch (IllegalStateException | Error either) { return new int[made.after].length; }
  }
  String text = """
    public void quoted() {}
    """;
  /*
  public void commented() {}
  */
}
''',
    "Tabs": "package odd;\nclass Tabs {\n  \tint a;\tint b = a;\n\tint c,\td = c;\n\t  int e = d;\n}\n",
    "Escapes": "package odd;\nclass Escapes { int \\u0061bc = 1;\\u000a int other = \\u0061bc; }\n",
    "Built": """package odd;
@lombok.Builder @lombok.Data
class Built {
  private String name;
  int size() { return builder().name("a").build().getName().length(); }
}
""",
    "package-info": "/** Odd sources. */\n@Deprecated\npackage odd;\n",
}
GO_MODULE = "module example.invalid/odd\n\ngo 1.23\n"
POM = """<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>odd</groupId><artifactId>odd</artifactId><version>1</version>
  <properties>
    <maven.compiler.source>17</maven.compiler.source>
    <maven.compiler.target>17</maven.compiler.target>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
  </properties>
  <build><sourceDirectory>src</sourceDirectory></build>
  <dependencies><dependency>
    <groupId>org.projectlombok</groupId><artifactId>lombok</artifactId><version>1.18.30</version>
  </dependency></dependencies>
</project>
"""

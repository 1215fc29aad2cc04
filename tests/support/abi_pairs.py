"""Pairs of headers, each with what the change breaks. The verdicts are model-labelled."""

import re
from typing import NamedTuple

from .host import TESTS

# "NAME VERDICT [ID]: TEXT", where «old|new» marks the change and ID is a finding that it must give.
# SIZED stands for the start of a struct that opens with its size.
_TABLE = r"""
int-to-float binary retyped:s.a: struct s { «int|float» a; };
signedness binary retyped:s.a: struct s { «int32_t|uint32_t» a; };
char-signedness binary retyped:s.a: struct s { «char|signed char» a; };
long-on-32-bits binary retyped:s.a: struct s { «long|long long» a; };
same-type-respelt none: struct s { «unsigned|uint32_t» a; };
atomic-widened binary retyped:s.a: struct s { _Atomic «short|int» a; int b; };
member-removed binary removed:s.b: struct s { int a; «char b;|» char c[0]; };
array-longer binary retyped:s.a: struct s { char a[«5|6»]; int b; };
array-transposed binary retyped:s.a: struct s { int a«[2][3]|[3][2]»; };
bits-wider binary retyped:s.a: struct s { unsigned a : «3|4»; };
bits-swapped binary moved:s.a: struct s { unsigned «a : 1, b : 1|b : 1, a : 1»; };
bits-reserved-used none: struct s { unsigned a : 1, «reserved : 31|b : 2, reserved : 29»; };
bits-in-padding binary added:s.b: struct s { unsigned a : 1«|, b : 1»; };
packed binary moved:s.b: struct «|__attribute__((packed))» s { char a; int b; };
pragma-pack binary realigned:s: «|#pragma pack(2)»\nstruct s { int a, b; };
aligned binary realigned:s: struct «|__attribute__((aligned(16)))» s { int a[4]; };
into-padding binary added:s.c: struct s { char a; «|char c;» int b; };
union-member-fits none: union s { int64_t a; «|int32_t b;» };
union-grows binary resized:s: union s { int32_t a; «|int32_t b[2];» };
union-reordered none: union s { «int a; float b;|float b; int a;» };
struct-to-union binary parameter-1:f: «struct|union» s { int a, b; }; void f(«struct|union» s *);
anonymous-alias none: struct s { «int a;|union { int a; float b; };» };
anonymous-swapped binary moved:s.a: struct s { int x; struct { int «a, b|b, a»; }; };
tagless-member-retyped binary retyped:s.m.a: struct s { struct { «int|float» a; } m; };
tagless-member-renamed source renamed:s.m: struct s { struct { int a; } «m|n»; };
tag-added none: typedef struct «|s» { int a; } t; void f(t *);
tag-renamed source renamed:s: typedef struct «s|r» { int a; } t; void f(t *);
tag-and-typedef binary retyped:t.a: struct t { «int|float» a; }; typedef struct { char b; } t;
typedef-and-tag binary retyped:t$.b: struct t { int a; }; typedef struct { «int|float» b; } t;
made-opaque binary hidden:s: struct s« { int a; }|»; void f(struct s *);
opaque-defined none: struct s«| { int a; }»; void f(struct s *);
enum-appended none: enum e { A, B«|, C» }; void f(enum e);
enum-inserted binary changed:B: enum e { A, «|C,» B }; void f(enum e);
enum-renamed source renamed:B: enum e { A, «B|C» }; void f(enum e);
enum-removed source removed:B: enum e { A«, B|» }; void f(enum e);
enum-widened binary retyped:e: enum e { A«|, B = 1LL << 40» }; void f(enum e);
enum-with-attribute binary changed:A: enum __attribute__((flag_enum)) e { A = «1|2» };
enum-to-int source parameter-1:f: enum e { A }; void f(«enum e|int»);
macro-value binary changed:N: #define N «1|2»
macro-respelt none: #define N «16|(1 << 4)»
macro-high-bit binary changed:N: #define N «0x8000000000000000|0xC000000000000000»ULL
macro-by-target binary changed:N: #define N «8|sizeof(long)»
macro-removed source removed:N: «#define N 1|»\nint f(void);
macro-to-enum none: «#define N 1|enum { N = 1 };»
macro-after-pragma-once binary changed:N: #pragma once\n#define N «1|2»\nint f(void);
macro-after-odd-ones binary changed:N: #define L (\n#define M L\n#define S "s"\n#define N «1|2»
function-macro-removed source removed:M: «#define M(x) x|»\nint f(void);
guard-renamed none: #ifndef «A|B»\n#define «A|B» 1\nint f(void);\n#endif
typedef-retyped binary retyped:t: typedef «int32_t|int64_t» t;
typedef-removed source removed:t: «typedef int t;|» void f(«t|int»);
callback-parameter binary retyped:s.f: struct s { void (*f)(int«|, int»); };
callback-result binary parameter-1:f: void f(«int|void» (*)(void));
callback-const source retyped:t: typedef void (*t)(«|const» char *);
parameter-gains-const none: void f(«|const» char *);
parameter-loses-const source parameter-1:f: void f(«const|» char *);
parameter-renamed none: void f(int «a|b»);
parameter-as-array none: void f(int «*a|a[]»);
parameter-added binary signature:f: void f(int«|, int»);
result-gains-const source result:f: «|const» char *f(void);
result-widened binary result:f: «int|int64_t» f(void);
made-variadic binary signature:f: void f(int«|, ...»);
inline-removed source removed:g: int f(void); «static inline int g(void) { return 1; }|»
made-inline binary relinked:f: «int f(void);|static inline int f(void) { return 1; }»
symbol-redirected binary relinked:f: int f(void)«| __asm__("f2")»;
variable-retyped binary retyped:v: extern «int|int64_t» v;
variable-removed binary removed:v: int f(void); «extern int v;|»
variable-thread-local binary retyped:v: extern «|_Thread_local» int v;
sized-appended none: SIZED «|uint32_t b;» }; void f(struct s *);
sized-inserted binary moved:s.z: SIZED «|uint32_t b;» uint32_t z; };
sized-shrunk binary removed:s.b: SIZED «uint32_t b;|» };
sized-embedded binary added:s.b: SIZED «|uint32_t b;» }; struct o { struct s s; };
sized-in-array binary added:s.b: SIZED «|uint32_t b;» }; extern struct s all[2];
sized-array-parameter binary added:s.b: SIZED «|uint32_t b;» }; void f(struct s all[], int);
sized-by-value binary added:s.b: SIZED «|uint32_t b;» }; struct s f(void);
sized-to-callback binary added:s.b: SIZED «|uint32_t b;» }; typedef void (*t)(struct s);
sized-tail-padding binary added:s.c: SIZED uint64_t w; uint32_t b«|, c»; };
size-of-a-buffer binary added:s.b: struct s { size_t size; char *data; «|long b;» };
reserved-split none: struct s { int64_t a; «int64_t spare;|int32_t b, spare;» };
reserved-overrun binary resized:s: struct s { int a; «|int b;» int reserved[2]; };
reserved-to-sized none: SIZED «uint32_t pad;|uint32_t b, c;» };
flexible-added none: struct s { int a; char b; «|char c[];» };
flexible-moved binary moved:s.c: struct s { int a; «|int b;» char c[]; };
flexible-retyped binary retyped:s.c: struct s { int a; «short|int» c[]; };
version-macro note changed:DEMO_VERSION_PATCH: #define DEMO_VERSION_PATCH «1|2»\nint f(void);
version-vernum note changed:Z_VERNUM: #define Z_VERNUM «0x12b0|0x1310»
version-in-parts note changed:X_MINOR: #define X_MAJOR 1\n#define X_MINOR «1|2»\n#define X_PATCH 0
version-with-date note: #define X_MAJOR 1\n#define X_MINOR «1|2»\n#define X_DATE 202«0|4»-10-10
reserved-with-its-type none: struct s { int a; void *«reserved_ptr1|b»; };
version-in-a-name note: typedef char *x_version_1_6_«3|4»;
major-is-no-version binary: #define GC_MINOR 0\n#define GC_MAJOR «1|2»
version-error-code binary: #define X_ERR_BAD_VERSION «1|2»
version-enumerator binary: enum e { M_PING, M_VERSION = «1|2» };
version-message binary: «|#define M_PING 1»\n#define M_VERSION «1|2»
protocol-version binary: #define TLS1_2_VERSION «3|4»
line-of-source none: «|#define A (1)»\n#define X_LINE __LINE__\nint f(void);
count-sentinel note changed:F_COUNT: enum e { APPLE, PEAR, «|PLUM,» F_COUNT }; void f(enum e);
count-camel-case note: enum e { kApple, «|kPlum,» kNumFruits };
count-and-last note: enum e { A, «|B,» F_COUNT, F_LAST = F_COUNT - 1 };
count-macro note changed:OP_MAX: #define OP_A 1\n«|#define OP_B 2»\n#define OP_MAX «1|2»
count-last-entry note: enum e { A = 100, B = 1, «|C,» O_LASTENTRY };
count-next-free note: #define OPTION_ON 1\n#define OPTION_NEXT «12|14»
next-is-a-command binary: #define OP_A 1\n«|#define OP_B 2»\n#define OP_NEXT «2|3»
count-sizes-member binary changed:N: enum e { A, «|B,» N }; struct s { int a[N]; };
count-sizes-parameter binary changed:N: enum e { A, «|B,» N }; void f(int counts[N]);
count-is-not-last binary: enum e { A, «|B,» F_MAX, C = 9 };
count-shrinks binary: enum e { A, «B,|» F_COUNT };
limit-is-no-count binary: #define X_MAX «64|128»
obsolete-renumbered note: enum e { O_A, O_OBSOLETE1 = «1|99» };\n#define O_OLD O_OBSOLETE1
macro-undefined none: #define N «1|2»\n#undef N\nint f(void);
macro-redefined binary changed:N: #define N 1\n#undef N\n#define N «2|3»
macro-octal none: #define N «8|010»
versioned-appended note added:s.b: struct s { int iVersion; void *a; «|void *b;» };
versioned-by-enum note: enum x_version { V }; struct s { enum x_version age; «|int b;» };
versioned-inserted binary moved:s.a: struct s { int version; «|int b;» int a; };
versioned-embedded binary: struct s { int version; «|int b;» }; struct o { struct s s; };
versioned-not-raised binary: #define S_VERSION 1\nstruct s { int version; «|int b;» };
versioned-raised note: #define S_VERSION «1|2»\nstruct s { int version; «|int b;» };
same-layout source: struct r { struct r *a, *b; }; struct s { «void *l[2]|struct r l»; };
same-size-other-layout binary: struct r { float a, b; }; struct s { «int l[2]|struct r l»; };
swapped binary: struct p { int x, y; }; struct q { int y, x; }; struct s { struct «p|q» m; };
same-layout-in-union source: struct s { «void *h[3]|union { void *h[3]; long q[2]; } node»; };
same-layout-grouped source removed:s.x: struct s { «int x, y|struct { int x, y; } at»; };
grouped-and-swapped binary: struct s { «int x, y|struct { int y, x; } at»; };
anonymous-union-alias none: struct s { «int x, y;|union { int v[2]; struct { int x, y; }; };» };
alias-over-padding binary: struct s { «char a;|union { char a; short w; };» int b; };
variable-made-const binary retyped:v: extern «|const» int v;
array-made-const binary retyped:v: extern «|const» int v[2];
variable-points-to-const source retyped:v: extern «|const» char *v;
variable-loses-const source retyped:v: extern «const|» int v;
"""


class Pair(NamedTuple):
    name: str
    breaks: str
    finding: str | None
    old: str
    new: str

    def write(self, folder):
        """The paths of the two headers, each in a folder of its own."""
        paths = [folder / side / "api.h" for side in ("old", "new")]
        for path, text in zip(paths, (self.old, self.new), strict=True):
            path.parent.mkdir(parents=True)
            path.write_text(text)
        return paths


def sides(text):
    """The old and the new header that a text with «old|new» stands for."""
    text = text.replace("SIZED", "struct s { uint32_t size, a;").replace(r"\n", "\n")
    includes = "#include <stddef.h>\n" * ("size_t" in text)
    includes += "#include <stdint.h>\n" * bool(re.search(r"int\d+_t", text))
    return [includes + re.sub(r"«(.*?)\|(.*?)»", side, text) + "\n" for side in (r"\1", r"\2")]


def _from_line(line):
    head, text = line.split(": ", 1)
    name, breaks, finding, *_ = *head.split(), None
    return Pair(name, breaks, finding, *sides(text))


def _from_folder(folder):
    verdict, old, new = ((folder / name).read_text() for name in ("verdict", "old.h", "new.h"))
    # A change of meaning breaks old binaries too.
    breaks = re.search(r"kind: (\w+)", verdict)[1].replace("semantic", "binary")
    return Pair(folder.name, breaks, None, old, new)


_SAMPLES = [_from_folder(folder) for folder in sorted(TESTS.glob("fixtures/abi-cases/[a-z]*"))]
PAIRS = _SAMPLES + [_from_line(line) for line in _TABLE.strip().splitlines()]

"""Pairs of headers, each with what the change breaks. The verdicts are model-labelled."""

# ruff: noqa: E501 (a pair is one line)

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
versioned-embedded binary: struct s { int iVersion; «|int b;» }; struct o { struct s s; };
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
union-class binary passing:u: union u { double d; «|int64_t l;» }; void f(union u);
union-class-by-pointer none: union u { double d; «|int64_t l;» }; void f(union u *);
union-class-kept none: union u { int64_t l; «|double d;» }; union u f(union u);
class-of-holder binary passing:s: union u { float f; «|int i;» }; struct s { union u u; } f(void);
class-in-callback binary passing:u: union u { float f; «|int i;» }; typedef void (*t)(union u);
reserved-class binary passing:s: struct s { float x; «int reserved|float y»; }; void f(struct s);
size-is-data binary added:s.b: struct s { uint64_t size, a«|, b»; }; void f(struct s *);
size-cleared binary: struct s { int size«|, b»; }; void *z(void *, int);\n#define Z(p) z(p, sizeof(struct s))
size-of-another binary: struct s { int size«|, b»; }; struct o { int size; };\n#define I {sizeof(struct o)}
size-in-initialiser none: typedef struct { int size«|, b»; } s;\n#define I { .size = (int)sizeof(s) }
size-through-macros none: struct s { int len«|, b»; };\n#define Z(t) {sizeof(t)}\n#define I Z(struct s)
size-in-inline none: struct s { int sz«|, b»; }; static inline void i(struct s *p) { p->sz = sizeof *p; }
size-of-a-local none: struct s { int sz«|, b»; }; static struct s i(void) { struct s v = {sizeof v}; return v; }
size-of-any-type none: struct s { int size«|, b»; };\n#define INIT(p) ((p)->size = sizeof(*(p)))
size-as-argument none: struct s { int size«|, b»; }; int i(struct s *, int);\n#define I(p) i(p, sizeof(struct s))
version-is-data binary added:pkg.b: #define LIB_VERSION «1|2»\nstruct pkg { int version«|, b»; };
version-enum-is-data binary: enum ip_version { V4 }; struct s { enum ip_version v; «|int b;» };
version-listed note: #define S_VERSION_1 1\n«|#define S_VERSION_2 2»\nstruct s { int version«|, b»; };
version-initialised note: enum { ABI_VER = «1|2» }; struct s { int version«|, b»; };\n#define S_INIT {ABI_VER}
static-const binary changed:A: static const int A = «1|2», B = «2|1»;
static-const-respelt none: static const int A = «16|1 << 4»;
static-const-to-enum binary changed:A: «static const int A = 1;|enum { A = 2 };»
static-const-version note: static const int X_VERSION = «1|2»;
static-float binary body:A: static const double A = «0.5|0.25», B = 1;
static-struct binary body:A: struct s { int a, b; }; static const struct s A = {«1, 2|2, 1»};
static-string binary body:A: static const char A[] = "«ab|cd»";
pointer-macro binary body:P: #define P ((void *)«0|-1»)
pointer-macro-to-callback binary body:P: typedef void (*t)(void);\n#define P ((t)«-1|-2»)
float-macro-respelt none: #define F «0.5|(5e-1)»
string-macro binary body:KEY: #define KEY "«name|title»"
string-macro-version note body:X_VERSION: #define X_VERSION "«1.0|1.1»"
string-macro-list note: #define METHODS "«a|b,a»"
string-macro-message note: #define HELP "«no such|unknown» file"
initialiser-value binary body:I: #define I { «1, 0|2, 0, 0» }
initialiser-designated binary: #define I { «.a = 1, .b = 2|.b = 1, .a = 2» }
initialiser-longer note body:I: #define I { 1«|, 0» }
macro-command binary body:M: int c(void *, int, long);\n#define M(h, m) c(h, «33|34», m)
macro-command-recast binary: int c(int, long);\n#define M(m) «c(33, m)|(void)c(34, (long)(m))»
macro-command-named binary: int c(int);\nenum { A, B };\n#define M() c(«A|B»)
macro-arguments-swapped binary: int c(int, int);\n#define M(a, b) c(«a, b|b, a»)
macro-laid-out none: #define M(«a) a+0x10|b) ((b) /* more */ + \\n 16)»
macro-number-named none: int c(int);\n#define A 3\n#define M() c(«3|A»)
macro-rewritten note body:M: int c(int), d(int);\n#define M(a) «c|d»(a)
macro-gains-parameter source signature:M: #define M(a«|, b») a
macro-to-inline binary: int c(int);\n«#define m() c(1)|static inline int m(void) { return c(2); }»
macro-to-function note body:m: int c(int);\n«#define m() c(1)|int m(void);»
macro-undefined-after-use binary: #define K «1|2»\nstatic inline int f(void) { return K; }\n#undef K
inline-value binary body:f: static inline int f(int *p) { return *p & «1|2»; }
inline-laid-out none: static inline int f(int «a) {return a;|b)\n{\n  return b; // Same.\n»}
inline-rewritten note body:f: static inline int f(int a) { «|if (!a) return 0;» return a; }
array-parameter binary bound-1:f: void f(unsigned char out[«32|64»]);
array-parameter-static binary bound-1:f: void f(char [static «4|8»]);
array-parameter-stated note bound-1:f: void f(char «*a|a[4]»);
array-parameter-of-callback binary bound-1:s.f: struct s { void (*f)(char a[«4|8»]); };
parameters-swapped binary swapped:f: void f(«int w, int h|int height, int width»);
parameters-of-callback binary swapped:t: typedef void (*t)(«char *dst, char *src|char *src, char *dst»);
parameters-of-inner-callback binary swapped:f.1: void f(void (*g)(«int x, int y|int y, int x»));
parameter-unit binary unit-1:f: void f(int timeout_«ms|ns»);
parameter-unit-camel-case binary: void f(int wait«Seconds|Millis»);
parameter-unit-alone binary: void f(int «nbytes|nbits»);
parameter-unit-respelt none: void f(int timeout_«ms|msec», char *«s|bytes»);
nonnull binary nonnull:f: int f(char *p) «|__attribute__((nonnull))»;
nonnull-more binary nonnull:f: int f(char *, char *) __attribute__((__nonnull__(1«|, 2»)));
nonnull-on-parameter binary nonnull:f: int f(char *p «|__attribute__((nonnull))»);
nonnull-respelt none: int f(int, char *) __attribute__((nonnull«|(2)»));
nonnull-dropped none: int f(char *p) «__attribute__((nonnull))|»;
nonnull-redeclared binary: «|int f(char *) __attribute__((nonnull));» int f(char *);
noreturn-lost binary noreturn:f: «_Noreturn|» void f(void);
noreturn-attribute-lost binary noreturn:f: void f(void) «__attribute__((noreturn))|»;
noreturn-respelt none: «_Noreturn|__attribute__((noreturn))» void f(void);
noreturn-gained note noreturn:f: «|_Noreturn» void f(void);
result-may-be-null binary returns-nonnull:f: «__attribute__((returns_nonnull))|» char *f(void);
no-longer-pure binary pure:f: «__attribute__((pure))|» int f(void);
regparm binary regparm:f: #ifdef __i386__\n«|__attribute__((regparm(3)))»\n#endif\nint f(int);
order-attribute binary byte-order:s: struct «|__attribute__((scalar_storage_order("big-endian")))» s { int a; };
order-pragma binary byte-order:s: «|#pragma scalar_storage_order big-endian»\nstruct s { int a; };
order-typedef binary byte-order:s.a: typedef int __be32, __le32; struct s { __«be|le»32 a; };
order-of-parameter binary byte-order:f: typedef int be32, le32; void f(«be|le»32);
order-in-name binary renamed:s.port_be: struct s { short port_«be|le»; };
rename-revalue binary changed:M_READ: enum e { «M_READ, M_WRITE|MODE_WRITE, MODE_READ» };
rename-keeps-values source renamed:M_READ: enum e { «M_READ, M_WRITE|MODE_READ, MODE_WRITE» };
rename-revalue-anonymous binary: enum { «M_READ, M_WRITE|MODE_WRITE, MODE_READ» };
rename-revalue-with-tag binary: enum «e { M_READ, M_WRITE|g { MODE_WRITE, MODE_READ» };
rename-revalue-macros binary: #define «M_READ 1|MODE_READ 2»\n#define «M_WRITE 2|MODE_WRITE 1»
rename-revalue-one binary changed:M_READ: enum e { M_NONE, «M_READ|M_OTHER, M_READ_ONLY» };
rename-all-revalue binary: enum e { «A, B|X = 10, Y» }; void f(enum e);
void-to-int note result:f: «void|int» f(int);
void-to-double binary result:f: «void|double» f(int);
void-to-struct binary result:f: struct s { long a[4]; }; «void|struct s» f(int);
void-to-int-in-callback binary: typedef «void|int» (*t)(int);
last-code note changed:M_LASTMSGCODE: enum m { M_NONE, E_A, «|E_B,» M_LASTMSGCODE };
last-name binary: enum m { P_FIRSTNAME, «|P_MIDDLENAME,» P_LASTNAME };
opaque-typo source: «|#include <sys/socket.h>»\nstruct c { struct «sockadr|sockaddr» *a; };
opaque-typo-in-function source: struct «hnd|handle»; void f(struct «hnd|handle» *);
opaque-exchanged binary parameter-1:f: struct a; struct b; void f(struct «a|b» *);
export-macro note removed:X_EXPORT: #define X_«EXPORT|API»\nX_«EXPORT|API» int f(void);
export-macro-filled none: #define API «|__attribute__((visibility("default")))»\nAPI int f(void);
unused-export-macro note: «#define X_NO_EXPORT|»\nint f(void);
size-by-constant note changed:S_SIZE: struct s { int size«|, b»; };\n#define S_SIZE sizeof(struct s)\n#define S_INIT {S_SIZE}
size-constant-alone binary: struct s { int size«|, b»; };\n#define S_SIZE sizeof(struct s)
macro-packs-otherwise binary body:M: #define M(«a, b|b, a») ((a) << 8 ^ (b))
macro-commutes note body:M: #define M(«a, b|b, a») ((a) + (b))
inline-reads-another binary body:f: struct s { int a, b; }; static inline int f(struct s *p) { return p->«a|b»; }
parameters-swapped-and-renamed binary swapped:f: void f(int «dst, int src|src_fd, int dst_fd»);
rename-revalue-some binary changed:OLD_A: enum e { NONE, «OLD_A, OLD_B|NEW_B, NEW_A» };
feature-macro source removed:X_HAS_THREADS: «#define X_HAS_THREADS|»\nint f(void);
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
    text = text.replace("SIZED", "struct s { uint32_t struct_size, a;").replace(r"\n", "\n")
    includes = "#include <stddef.h>\n" * ("size_t" in text)
    includes += "#include <stdint.h>\n" * bool(re.search(r"int\d+_t", text))
    return [includes + re.sub(r"(?s)«(.*?)\|(.*?)»", side, text) + "\n" for side in (r"\1", r"\2")]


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

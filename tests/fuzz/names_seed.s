# The shape of a small Haskell program: three modules, a Module, a source path and an info table map.
    .macro table pointers, type
    .balign 8
    .long \pointers, 0, \type, 0
    .endm
    .macro function
    .balign 8
    .long 5, 1
    table 0, 14
    .endm
    .macro constructor description, label
    .balign 8
    .long \description - \label, 0
    table 0, 7
\label: ret
    .endm

    .text
    table 1, 16
local: ret
    function
    .globl pzm1zi0_AziB_zdwf_info
pzm1zi0_AziB_zdwf_info: mov $local, %eax
    function
hidden: mov $path, %eax
    function
    .globl pzm1zi0_AziD_g_info
pzm1zi0_AziD_g_info: jmp hidden
    constructor name_of_module, module_info
    table 0, 22
    ret

    .section .rodata
    .byte 0
name_of_module: .asciz "ghc-prim:GHC.Types.Module"
package: .asciz "p-1.0-abc"
module: .asciz "A.B"
path: .asciz "src/A/C.hs:1:2"
strings: .asciz "", "A.B", "f", "B.hs", "3:4-5"

    .data
    .balign 8
package_name: .quad 0, package
module_name: .quad 0, module
    .quad module_info, package_name + 1, module_name + 1, 3
    .quad pzm1zi0_AziB_zdwf_info, hidden, path, pzm1zi0_AziD_g_info
    .quad 0, strings, 1, local
    .long 0, 0, 0, 5, 1, 7, 12, 0
    .bss
    .space 0x20000

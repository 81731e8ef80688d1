;;; telaio run examples/export.lisp OUT.f90
;;; Reorder and tile one nest, and write the file with nothing else changed.
(define unit (read-unit "examples/kernels.f90" 'multiply))
(export-fortran (tile (permute unit 'i '(j k i)) 'j '(32 32)) (first *arguments*))

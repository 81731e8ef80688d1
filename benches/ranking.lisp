;;; telaio run benches/ranking.lisp PROGRAM.f90...
;;; How well `predicted-cycles` ranks the planner's candidates.

(load "candidates.lisp")

(report-ranking (append-map timed-nests *arguments*))

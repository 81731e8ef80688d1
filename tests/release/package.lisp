; telaio link examples/link/processes.f90 --package examples/link/processes.lisp -o task
(process count_odd :priority 2)
(process add_up :stack 16000000 :priority 1)

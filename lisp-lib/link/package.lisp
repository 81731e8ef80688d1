;;; Task packages: a main program that runs procedures concurrently, as OpenMP tasks.

(defrecord process "A procedure UNIT to run, the bytes of STACK that it asks for, its PRIORITY, and the
PLACE of its descriptor."
  (unit stack priority place))

(defun read-processes (units file)
  "The processes that FILE describes, one (process NAME :stack BYTES :priority N) on each line."
  (or (filter identity
              (map-indexed (lambda (k line)
                             (let ((place (format "~a:~a" file (1+ k)))
                                   (text (string-trim (first (split line ";")))))
                               (and (not (equal? text ""))
                                    (described-process units place (try (read-from-string text) (catch _ nil))))))
                           (split (blaming-user (read-file file)) "\n")))
      (user-error "~a: it describes no process" file)))

(defun described-process (units place form)
  "The process that FORM, which stands at PLACE, describes."
  (match form
    (`(process ,(? symbol? name) . ,options)
     :when (and (even? (length options)) (subset? (filter (complement integer?) options) '(:stack :priority))
                (every (lambda (key) (matches? (getf options key 0) (? integer? (? (complement negative?)))))
                       '(:stack :priority)))
     (let ((unit (find (lambda (unit) (eq? (unit-name unit) (string->symbol (string-downcase (str name))))) units)))
       (unless (and unit (eq? (unit-kind unit) 'subroutine) (null? (unit-ref unit :dummies))
                    (or (null? (unit-ref unit :host))
                        (eq? (unit-kind (find-unit units (unit-ref unit :host))) 'module)))
         (user-error "~a: ~a is not an external or module subroutine without arguments" place name))
       (make-process :unit unit :stack (getf options :stack 0) :priority (getf options :priority 0) :place place)))
    (_ (user-error "~a: a descriptor is written (process NAME :stack BYTES :priority N), on one line" place))))

(defun package-text (processes)
  "The main program that runs PROCESSES."
  (with-output-to-string
    (println "! Written by telaio link. Build with -fopenmp, and start with launch.sh.\nprogram telaio_task")
    (dolist (unit (unique (map process-unit processes)))
      (when (unit-ref unit :host) (println "  use " (unit-ref unit :host) ", only: " (unit-name unit))))
    (println "  implicit none\n  !$omp parallel num_threads(" (length processes) ")\n  !$omp single")
    (dolist (process (sort-by (compose - process-priority) processes))
      (println "  !$omp task priority(" (process-priority process) ")\n  call "
               (unit-name (process-unit process)) "()\n  !$omp end task"))
    (println "  !$omp end single\n  !$omp end parallel\nend program telaio_task")))

(defun needed-stack (process)
  "The stack that the routine of PROCESS and its callees are known to take."
  (known-stack (unit-program (process-unit process)) (unit-ref (process-unit process) :index)))

(defun launch-text (processes)
  "A shell script that starts a package with what PROCESSES need. The main thread runs one of them too."
  (let ((bytes (apply max (map (lambda (process)
                                 (max (process-stack process) (needed-stack process)))
                               processes))))
    (format (str "# Written by telaio link. Usage: sh launch.sh ./PROGRAM~%"
                 "export OMP_STACKSIZE=~a OMP_MAX_TASK_PRIORITY=~a~%ulimit -s ~a~%exec \"$@\"~%")
            (stack-setting bytes) (apply max (map process-priority processes))
            (max 8192 (+ 1024 (ceiling-div bytes 1024))))))

(defun package-files (units file)
  "The (NAME TEXT) of the main program and of the launch script for the processes that FILE describes."
  (when-let (main (find (lambda (unit) (eq? (unit-kind unit) 'program)) units))
    (user-error "~a: a package has a main program of its own; leave this one out" (unit-place main)))
  (let ((processes (read-processes units file)))
    (dolist (`(,a ,b) (pairs-of processes))
      (when-let (why (shared-state a b))
        (user-error "~a: ~a cannot run together with ~a: ~a" (process-place b) (unit-name (process-unit b))
                    (unit-name (process-unit a)) why)))
    (print-section "Processes" (map (lambda (process)
                                      (format "~a priority ~a, ~a of local arrays"
                                              (padded (unit-name (process-unit process)) 23)
                                              (process-priority process)
                                              (size-text (needed-stack process))))
                                    processes))
    `(("telaio_task.f90" ,(package-text processes)) ("launch.sh" ,(launch-text processes)))))

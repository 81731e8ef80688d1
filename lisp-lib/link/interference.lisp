;;; Why two processes of a package cannot run together: the variables, units and files that both use.

(defun process-summary (process)
  "What PROCESS may do."
  (procedure-summary (unit-program (process-unit process)) (unit-ref (process-unit process) :index)))

(defun process-units (process)
  "The units that PROCESS may run."
  (let ((program (unit-program (process-unit process))))
    (map (partial program-unit program) (all-callees program (list (unit-ref (process-unit process) :index))))))

(defun shared-state (a b)
  "Why the processes A and B cannot run together, or nil."
  (or (unknown-effects a) (unknown-effects b) (shared-variable a b) (shared-variable b a)
      (shared-hidden-state a b) (shared-channel a b)))

(defun process-hazard (wanted? process)
  "The first hazard of PROCESS whose kind is WANTED?, or nil."
  (find (compose wanted? hazard-kind) (summary-hazards (process-summary process))))

(defun unknown-effects (process)
  "Why it cannot be told what PROCESS shares with another, or nil."
  (when-let (hazard (process-hazard (lambda (kind)
                                      (not (member kind '(io internal-write stop state allocation pointer))))
                                    process))
    (format "in ~a, ~a" (unit-name (process-unit process)) (hazard-message hazard))))

(defun shared-hidden-state (a b)
  "A message if the processes A and B both call what keeps state of its own; else nil."
  (when-let* ((hazard (process-hazard (partial eq? 'state) a))
              (both? (process-hazard (partial eq? 'state) b)))
    (format "both use hidden state: ~a" (hazard-message hazard))))

(defun used-variables (process)
  "The variables that PROCESS may use. Its summary leaves out those of which it only asks the bounds or the
status, so every allocatable or pointer one that it names is added."
  (append (map mod-ref-variable (summary-mod-refs (process-summary process)))
          (filter (lambda (variable)
                    (and (intersection '(allocatable pointer) (variable-attributes variable))
                         (or (global-variable? variable) (variable-has? variable 'saved))))
                  (append-map unit-variables (process-units process)))))

(defun shared-variable (writer user)
  "A message if the process WRITER may write a variable that the process USER uses; else nil."
  (let ((used (used-variables user)))
    (any (lambda (touch)
           (let ((x (mod-ref-variable touch)))
             (and (eq? (mod-ref-mode touch) 'write)
                  (any (lambda (y) (or (storage-overlaps? x y) (may-point-to? x y) (may-point-to? y x))) used)
                  (format "both use ~a, and one writes it" (variable-label x)))))
         (summary-mod-refs (process-summary writer)))))

(defrecord channel "What an input or output statement at PLACE uses. KIND is `unit` or `file`, and NAME the number
or the text, or nil if that is not known. WRITING? says that it only adds output."
  (kind name writing? place))

(defun channel-printing? (channel)
  "Whether CHANNEL is written to, and is or may be standard output or error."
  (and (channel-writing? channel) (member (channel-name channel) '(0 6 nil))))

(defun statement-channels (unit statement)
  "The channels of STATEMENT in UNIT."
  (match statement
    (`(io ,_ ,verb ,specifiers . ,_)
     (let ((specifier (lambda (key) (lookup key (map rest specifiers))))
           (place (format "~a:~a" (statement-file unit statement) (statement-line unit statement))))
       (append (when-let (`(,number) (unit-number unit verb (specifier 'unit)))
                 (list (make-channel :kind 'unit :name number :place place
                                     :writing? (member verb '(print write flush)))))
               (when-let (file (specifier 'file))
                 (list (file-channel (literal-file-name file) place))))))
    (_ nil)))

(defun file-channel (name place)
  "The channel for the file NAME at PLACE. gfortran connects unit N to fort.N unless it is opened."
  (match (and name (split name "."))
    (`("fort" ,(? string->number number)) (make-channel :kind 'unit :name (string->number number) :place place))
    (_ (make-channel :kind 'file :name name :place place))))

(defun unit-number (unit verb expression)
  "In a list, the number of the unit EXPRESSION of the statement VERB, or nil there if it is not known. Nil if
the statement uses no unit that another process can have."
  (match expression
    (nil (and (eq? verb 'print) '(6)))
    (`(text "*") (if (eq? verb 'read) '(5) '(6)))
    (_ :when (or (eq? (type-class (expression-type unit expression)) 'character) (new-unit? unit expression)) nil)
    (_ (list (constant-value unit expression)))))

(defun new-unit? (unit expression)
  "Whether EXPRESSION is a local variable of UNIT that only NEWUNIT= gives a value."
  (when-let* ((`(var ,name) expression)
              (variable (find-variable unit name))
              (writes (filter write-use? (variable-uses unit nil variable))))
    (and (unaliased? unit variable) (not (may-be-argument? variable)) (not (outlives-call? unit variable))
         (every (match-lambda (`((io ,_ open ,specifiers) ,_) (member `(keyword newunit ,expression) specifiers))
                              (_ nil))
                writes))))

(defun literal-file-name (expression)
  "The last part of the path that EXPRESSION spells out, or nil if it is no literal."
  (match expression
    (`(literal ,_ ,text ,_)
     (string-trim (last (split (substring text 1 (1- (string-length text))) "/"))))
    (_ nil)))

(defun process-channels (process)
  "The channels that PROCESS may use."
  (append-map (lambda (unit) (append-map (partial statement-channels unit) (unit-statements unit)))
              (process-units process)))

(defun channels-clash? (x y)
  "Whether the channels X and Y may be one, and are not just printed to."
  (and (eq? (channel-kind x) (channel-kind y))
       (or (null? (channel-name x)) (null? (channel-name y)) (equal? (channel-name x) (channel-name y)))
       (not (and (every channel-printing? (list x y)) (any channel-name (list x y))))))

(defun shared-channel (a b)
  "A message if the processes A and B may do input or output on one unit or file; else nil."
  (let ((others (process-channels b)))
    (any (lambda (x)
           (when-let (y (find (partial channels-clash? x) others))
             (format "both may use ~a, at ~a and ~a"
                     (if-let (name (or (channel-name x) (channel-name y)))
                         (format "~a ~a" (channel-kind x) name)
                         (format "one ~a" (channel-kind x)))
                     (channel-place x) (channel-place y))))
         (process-channels a))))

;;; Virtual arrays. The array lives in a scratch file, of which generated routines keep some pages in memory.

(defparameter *virtual-page* 4096 "The elements in a page of a virtual array.")
(defparameter *virtual-frames* 257 "How many of its pages are in memory. A prime keeps columns from colliding.")

(define +paging-routines+ "\
! Written by telaio link: the array @array, kept in a scratch file.
module @prefix_pages
  implicit none
  integer, parameter :: page_size = @page, frames = @frames
  integer(8) :: lower(@rank), upper(@rank)
  integer(8) :: held(frames) = -1, pages_on_file = 0
  logical :: changed(frames) = .false., is_open = .false.
  integer :: file
  @type :: window(page_size, frames)
contains
  subroutine start(bounds)
    integer, intent(in) :: bounds(2, @rank)
    if (is_open) close (file)
    open (newunit=file, status='scratch', access='stream', form='unformatted')
    lower = bounds(1, :)
    upper = bounds(2, :)
    held = -1
    changed = .false.
    pages_on_file = 0
    is_open = .true.
  end subroutine start

  ! Bring in the page of an element, and say where in the window it is.
  subroutine locate(subscripts, at, frame)
    integer, intent(in) :: subscripts(@rank)
    integer, intent(out) :: at, frame
    integer(8), parameter :: page_bytes = page_size*(storage_size(window)/8)
    integer(8) :: offset, page
    integer :: k
    if (.not. is_open) @opening
    if (any(subscripts < lower .or. subscripts > upper)) error stop 'a subscript of @array is out of bounds'
    offset = 0
    do k = @rank, 1, -1
      offset = offset*(upper(k) - lower(k) + 1) + subscripts(k) - lower(k)
    end do
    page = offset/page_size
    at = int(offset - page*page_size) + 1
    frame = int(mod(page, int(frames, 8))) + 1
    if (held(frame) == page) return
    if (changed(frame)) then
      write (file, pos=held(frame)*page_bytes + 1) window(:, frame)
      pages_on_file = max(pages_on_file, held(frame) + 1)
    end if
    if (page < pages_on_file) then
      read (file, pos=page*page_bytes + 1) window(:, frame)
    else
      window(:, frame) = @zero
    end if
    held(frame) = page
    changed(frame) = .false.
  end subroutine locate
end module @prefix_pages

subroutine @prefix_open(bounds)
  use @prefix_pages, only: start
  implicit none
  integer, intent(in) :: bounds(2, @rank)
  call start(bounds)
end subroutine @prefix_open

function @prefix_get(@subscripts) result(element)
  use @prefix_pages, only: locate, window
  implicit none
  integer, intent(in) :: @subscripts
  @type :: element
  integer :: at, frame
  call locate([@subscripts], at, frame)
  element = window(at, frame)
end function @prefix_get

subroutine @prefix_put(@subscripts, element)
  use @prefix_pages, only: locate, window, changed
  implicit none
  integer, intent(in) :: @subscripts
  @type, intent(in) :: element
  integer :: at, frame
  call locate([@subscripts], at, frame)
  window(at, frame) = element
  changed(frame) = .true.
end subroutine @prefix_put
" "The Fortran that pages one array. Each word after an @ is filled in.")

(defun filled-in (template fields)
  "TEMPLATE with the value of each (NAME VALUE) of FIELDS in place of @NAME."
  (fold (lambda (text `(,name ,value)) (join (split text (str "@" name)) (str value))) template fields))

(defun paging-text (prefix variable)
  "The paging routines for VARIABLE, whose names start with PREFIX."
  (let ((`(,class ,kind) (variable-type variable)))
    (filled-in +paging-routines+
               `((prefix ,prefix) (array ,(variable-label variable)) (page ,*virtual-page*) (frames ,*virtual-frames*)
                 (rank ,(variable-rank variable)) (type ,(format "~a(~a)" class kind)) (zero ,(if (eq? class 'logical) ".false." 0))
                 (subscripts ,(join (map (partial str "i") (range 1 (1+ (variable-rank variable)))) ", "))
                 (opening ,(if (variable-bytes variable)
                               (format "call start([~a])" (join (append-map rest (variable-shape variable)) ", "))
                               (format "error stop '~a is not allocated'" (variable-label variable))))))))

(defun named-array (units text)
  "(UNIT VARIABLE) for the array that TEXT, which is NAME or UNIT:NAME, names among UNITS."
  (let* ((`(,name . ,owner) (reverse (map string->symbol (split text ":"))))
         (found (filter-map (lambda (unit)
                              (when-let (variable (and (or (null? owner) (eq? (unit-name unit) (first owner))) (find-variable unit name)))
                                (and (variable-shape variable) (not (variable-has? variable 'dummy))
                                     (or (eq? (second (variable-area variable)) (unit-key unit)) (eq? (car (variable-area variable)) 'common))
                                     (list unit variable))))
                            units)))
    (cond ((null? found) (user-error "no unit declares an array ~a" text))
          ((and (rest found) (not (eq? (car (variable-area (second (first found)))) 'common)))
           (user-error "~a is declared in ~a; write UNIT:~a" name (join (map (compose unit-name first) found) " and ") name))
          (else (first found)))))

(defun virtual-obstacle (unit variable)
  "Why the array VARIABLE that UNIT declares cannot move to a file, or nil."
  (cond ((eq? (car (variable-area variable)) 'common) "it is in COMMON, whose layout would change")
        ((not (type-bytes (variable-type variable))) "its type is not a plain number or logical")
        ((not (or (variable-bytes variable) (variable-has? variable 'allocatable))) "it is an automatic array")
        ((or (getf (unit-outline unit) :recursive) (getf (unit-outline unit) :library)) "its unit is recursive, or from a library")
        (else (when-let (attribute (first (intersection '(equivalenced target pointer initialized in-namelist in-statement-function bind-c volatile)
                                                        (variable-attributes variable))))
                (format "it is ~a" attribute)))))

(defun unconvertible? (unit name statement)
  "Whether STATEMENT uses the array NAME other than to read one element, to assign one, or to allocate it."
  (let ((nodes (filter (lambda (node) (eq? (second node) name)) (collect-nodes '(var element) (statement-header statement)))))
    (and nodes
         (or (statement-flags unit statement) (governed? unit statement) (unit-has? unit 'pure) (getf (unit-outline unit) :library)
             (any (lambda (around) (statement-is? around 'do-concurrent 'forall 'where)) (cons statement (statement-ancestors unit statement)))
             (if (statement-is? statement 'allocation)
                 (or (fourth statement) (rest nodes) (not (member (first nodes) (drop statement 4))))
                 (or (statement-is? statement 'associate 'point)
                     (not (every (lambda (node) (and (eq? (car node) 'element) (scalar-expression? unit node))) nodes))
                     (any (lambda (reference)
                            (and (eq? (reference-name reference) name) (reference-designator reference)
                                 (or (passes-aggregate? reference)
                                     (and (write-reference? reference) (not (and (statement-is? statement 'assign) (not (reference-early reference))))))))
                          (statement-references unit statement))))))))

(defun paged-statements (unit name prefix holder statement)
  "STATEMENT with calls of the routines PREFIX for the array NAME. HOLDER promises a scalar of its type."
  (let* ((routine (partial symbol-append prefix))
         (whole (partial map (lambda (e) (if (equal? (expression-type unit e) +default-integer+) e `(intrinsic int ,e)))))
         (own? (lambda (node) (matches? node `(,(or 'var 'element) ,(? (partial eq? name)) . ,_))))
         (paged (partial rewrite (lambda (node) (if (own? node) `(function ,(routine "_get") ,@(whole (cddr node))) node)))))
    (match statement
      (`(assign ,id ,(? own? target) ,value)
       (list `(assign ,id ,(force holder) ,(paged value))
             (apply new-statement 'call (routine "_put") (append (paged (whole (cddr target))) (list (force holder))))))
      (`(allocation ,id ,verb ,_ . ,objects)
       :when (any own? objects)
       (append (and (rest objects) `((allocation ,id ,verb nil ,@(remove own? objects))))
               (and (eq? verb 'allocate)
                    (list (new-statement 'call (routine "_open")
                                         `(array nil ,@(whole (append-map (match-lambda (`(range ,lower ,upper ,_) (list lower upper)) (upper (list 1 upper)))
                                                                          (cddr (find own? objects))))))))))
      (_ (list (paged statement))))))

(defun with-paging (unit area prefix)
  "UNIT with its uses of the array in AREA paged."
  (if-let (variable (first (area-variables unit area)))
      (let ((name (variable-name variable)))
        (edit-unit unit (lambda ()
                          (let ((holder (delay `(var ,(declare-variable! unit (str name "_element") :like name)))))
                            (let ((edits (map (lambda (top) (list top (rewrite-statements (partial paged-statements unit name prefix holder) (list top))))
                                              (filter (lambda (top) (mentions? top name)) (unit-body unit)))))
                              (when (occurs? (symbol-append prefix "_get") edits)
                                (declare-variable! unit (symbol-append prefix "_get") :like name))
                              edits)))))
      unit))

(defun without-storage (unit variable)
  "UNIT with its array VARIABLE of fixed size declared with one element."
  (let* ((name (str (variable-name variable)))
         (shrunk (lambda (piece)
                   (let* ((words (split-outside-parentheses piece " "))
                          (at (position (lambda (word) (equal? (leading-name (last (split word "::"))) name)) words)))
                     (if at
                         (join `(,@(take words at) ,(str (join (butlast (split (nth at words) "::")) "") (if (string-contains? (nth at words) "::") "::" "") name "(1)")) " ")
                         piece))))
         (declares? (lambda (statement)
                      (match statement
                        (`(declaration ,_ ,keyword ,text . ,_)
                         (and (not (member keyword '(use save public private parameter format))) (not (statement-flags unit statement))
                              (let ((pieces (split-outside-parentheses text ",")))
                                (and (not (equal? pieces (map shrunk pieces)))
                                     (or (string-contains? (join (split (string-downcase text) " ") "") (str name "("))
                                         (string-contains? (string-downcase text) "dimension"))))))
                        (_ nil))))
         (old (or (find declares? (unit-ref unit :declarations))
                  (user-error "~a: cannot find the declaration of ~a to change" (unit-place unit) name))))
    (unit-with unit :declarations
               (replace-statements `((,old ((declaration ,(second old) ,(third old) ,(join (map shrunk (split-outside-parentheses (fourth old) ",")) ", ")))))
                                   (unit-ref unit :declarations)))))

(defun with-virtual-array (units text)
  "(UNITS FILE) with the array that TEXT names moved to a file; FILE is the (NAME TEXT) of its routines."
  (let* ((`(,owner ,variable) (named-array units text))
         (area (variable-area variable))
         (prefix (symbol-append (unit-name owner) "_" (variable-label variable)))
         (refusals (append-map (lambda (unit)
                                 (when-let (own (first (area-variables unit area)))
                                   (map (lambda (statement)
                                          (format "~a:~a: cannot page this use of ~a: ~a" (statement-file unit statement) (statement-line unit statement)
                                                  (variable-label own) (statement-heading statement)))
                                        (filter (partial unconvertible? unit (variable-name own)) (unit-statements unit)))))
                               units)))
    (when-let (why (or (virtual-obstacle owner variable)
                       (and (any (lambda (unit) (any (lambda (ending) (name-taken? unit (symbol-append prefix ending))) '("_get" "_put" "_open" "_pages"))) units)
                            (format "a name that starts with ~a_ is taken" prefix))
                       (and (any (lambda (unit) (or (contains-node? '(opaque) (unit-body unit)) (unit-has? unit 'opaque-declarations))) units)
                            "a statement of the program was not understood")))
      (user-error "~a: ~a cannot be virtual: ~a" (unit-place owner) (variable-label variable) why))
    (when refusals (user-error "~a" (join refusals "\n")))
    (list (map (lambda (unit)
                 (let ((paged (with-paging unit area prefix)))
                   (if (and (eq? unit owner) (variable-bytes variable)) (without-storage paged variable) paged)))
               units)
          (list (str prefix "_pages.f90") (paging-text prefix variable)))))

(defun with-virtual-arrays (units names)
  "(UNITS FILES) with each of the arrays NAMES moved to a file."
  (fold (lambda (`(,units ,files) name)
          (let ((`(,changed ,file) (with-virtual-array units name))) (list changed (cons file files))))
        (list units nil) (unique names)))

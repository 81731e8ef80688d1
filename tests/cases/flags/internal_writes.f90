! A WRITE to a string keeps no order, and defines all of a string that is one record.
program internal_writes
  implicit none
  integer, parameter :: n = 3000
  character(24) :: label, names(n), pair(2)
  integer :: i, total
  total = 0
  ! expect: threaded
  do i = 1, n
    write (label, '(i0,a,f9.3)') i, '_', 0.125*i
    total = total + len_trim(label) + code(i)
    write (names(i), 10) i, label(1:6)
10  format (i5.5, 1x, a)
  end do
  print *, total, label, names(1), names(n/2), sum([(ichar(names(i)(5:5)), i = 1, n)])
  ! expect: serial
  do i = 1, 20
    write (label(i:i), '(i1)') mod(i, 7)
    names(i) = label
  end do
  pair = 'none'
  ! expect: serial
  do i = 1, 20
    write (pair, '(i3)') list(1 + merge(1, 0, mod(i, 6) == 0), i)
    names(20 + i) = pair(2)
  end do
  ! expect: serial
  do i = 1, 20
    write (label, '(i3)') i
    write (*, *) label
  end do
  print *, names(:40)
contains
  pure integer function code(k)
    integer, intent(in) :: k
    character(16) :: text
    write (text, *) k
    code = index(adjustl(text), '7')
  end function
  pure function list(count, value)
    integer, intent(in) :: count, value
    integer :: list(count)
    list = value
  end function
end program

! The index of a DO loop may not be passed to an INTENT(INOUT) dummy by an internal procedure that the loop calls.
program p
  integer :: a(40), k, n
  n = 40 + command_argument_count()
  k = 1
  do while (k <= n)
    a(k) = k
    call pass_on
    k = k + 1
  end do
  print *, sum(a), k
contains
  subroutine pass_on
    call ignore(k)
  end subroutine
  subroutine ignore(i)
    integer, intent(inout) :: i
  end subroutine
end

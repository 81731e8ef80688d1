! The bits that the flags held before they were defined must not be merged into them.
subroutine soil
  integer, volatile :: x(500)
  x = -2
end subroutine

subroutine mark(n)
  logical :: seen(3)
  do k = 1, n
    seen(1 + mod(k, 3)) = .true.
  end do
  print *, .not. seen
end subroutine

program p
  call soil
  call mark(40 + command_argument_count())
end program

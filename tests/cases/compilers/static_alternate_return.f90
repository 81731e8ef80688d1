! The hidden variable for a CALL's alternate returns may be static, or belong to the host.
program static_alternate_return
  real :: a(20000), b(20000)
  call pick(0, *5, *5)
5 continue
  ! expect: serial
  do i = 1, 20000
    call inner(i, a(i))
  end do
  ! expect: serial
  do i = 1, 20000
    call saved(i, b(i))
  end do
  print *, sum(a), sum(b)
contains
  subroutine inner(k, x)
    call pick(k, *10, *10)
    x = 1
    return
10  x = 2
  end subroutine
end program

subroutine saved(k, x)
  save
  call pick(k, *10, *10)
  x = 1
  return
10 x = 2
end subroutine

subroutine pick(k, *, *)
  if (mod(k, 3) == 1) return 1
  if (mod(k, 3) == 2) return 2
end subroutine
